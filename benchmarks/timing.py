"""Times whole commands, and prints each beside what it is compared with."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

JITGUARD = [str(Path(sys.executable).with_name("jitguard"))]
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str = ""  # stderr
    processor_seconds: float = 0.0  # with those of its child processes

    @property
    def by_processor(self) -> "Cost":
        return self._replace(seconds=self.processor_seconds)


def timed(command: Command, cwd: Path, feed: str = "", succeeds: bool = True) -> Cost:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(feed.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stderr.seek(0)
        output = stderr.read().decode(errors="replace")
    if succeeds and status:
        raise SystemExit(f"{command} failed in {cwd}:\n{output}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1024)
    return Cost(seconds, megabytes, output, usage.ru_utime + usage.ru_stime)


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def git(cwd: Path, *args: str | Path) -> str:
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0")
    return subprocess.check_output(["git", *identity, *args], cwd=cwd, text=True).strip()


def heading(title: str) -> None:
    print(f"\n### {title}\n\n| Job | Seconds | MB | Beside | Seconds | Ratio |")
    print("|---|--:|--:|---|--:|--:|", flush=True)


def row(job: str, cost: Cost, peer: str = "", peer_cost: Cost | None = None) -> None:
    beside = " | "
    if peer_cost:
        beside = f"{peer_cost.seconds:.2f} | {cost.seconds / peer_cost.seconds:.2f}"
    print(f"| {job} | {cost.seconds:.2f} | {cost.megabytes:.0f} | {peer} | {beside} |", flush=True)
