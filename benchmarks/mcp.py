"""The CPU time of a warm `check_change` beside the warm hook's, and what 1,000 calls leave behind.

python benchmarks/mcp.py REPOSITORY... [--calls NUMBER]

It reads /proc, so it needs Linux.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import click
from run import in_a_clone
from timing import JITGUARD, Cost, git, row, timed, typical

CHANGES, REPEATS = 12, 5
# On a busy machine, a hook would stop at its time limit and seem cheaper than it is.
_PATIENT = """from jitguard.__main__ import main
from jitguard.startup import tune_process
tune_process()
from jitguard.hooks import advise
advise.TIME_LIMIT = 600
main()
"""
HOOK = [sys.executable, "-P", "-c", _PATIENT, "hook", "pre-commit"]


class Server:
    def __init__(self, clone: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*JITGUARD, "mcp", clone], stdin=pipe, stdout=pipe)
        self._facts = Path(f"/proc/{self.process.pid}")
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)

    def call(self, tool: str, **arguments: str) -> bool:
        return not self._ask("tools/call", name=tool, arguments=arguments).get("isError")

    def check(self) -> None:
        while not self.call("check_change"):  # it is still reading history
            time.sleep(1)

    @property
    def cpu_seconds(self) -> float:
        """With those of its children."""
        ticks = (self._facts / "stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    @property
    def megabytes(self) -> float:
        return int((self._facts / "statm").read_text().split()[1]) * resource.getpagesize() / 2**20

    def holdings(self) -> str:
        time.sleep(1)  # until it has tidied up
        files, threads = (os.listdir(self._facts / name) for name in ("fd", "task"))
        children = [
            pid for f in self._facts.glob("task/*/children") for pid in f.read_text().split()
        ]
        return f"{self.megabytes:.0f} | {len(files)} | {len(threads)} | {len(children)}"

    def _ask(self, method: str, **params: object) -> dict[str, object]:
        assert self.process.stdin and self.process.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return dict(json.loads(self.process.stdout.readline())["result"])


def cpu_cost(command: list[str], clone: Path, feed: str = "") -> Cost:
    return timed(command, clone, feed).by_processor


def in_each(repositories: Iterable[Path], measure: Callable[[Path, list[str]], None]) -> None:
    """`measure` is given a clone, and its newest changes from the oldest on."""

    def with_changes(clone: Path) -> None:
        newest = git(clone, "rev-list", "--first-parent", f"-{CHANGES}", "HEAD")
        measure(clone, newest.split()[::-1])

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        for repository in repositories:
            in_a_clone(repository, with_changes)


def start_change(clone: Path, change: str) -> None:
    """Leaves it unstaged, as an agent would."""
    git(clone, "reset", "-q", "--hard", change)
    git(clone, "reset", "-q", f"{change}~")


def speed(clone: Path, server: Server, changes: list[str]) -> None:
    calls, statuses, hooks = [], [], []
    for change in changes:
        start_change(clone, change)
        server.check()  # this fills the cache for both
        before = server.cpu_seconds
        for _ in range(REPEATS):
            server.check()
        calls.append(Cost((server.cpu_seconds - before) / REPEATS, server.megabytes))
        statuses.append(cpu_cost(["git", "--no-optional-locks", "status", "-uall"], clone))
        git(clone, "add", "-A")
        hooks.append(typical([cpu_cost(HOOK, clone) for _ in range(3)]))
    row("`check_change`, the median change", typical(calls), "pre-commit hook", typical(hooks))
    row("`git status` alone", typical(statuses), "pre-commit hook", typical(hooks))
    call, hook = max(zip(calls, hooks, strict=True))
    row("`check_change`, the costliest change", call, "pre-commit hook", hook)


def endurance(clone: Path, server: Server, changes: list[str], calls: int) -> None:
    print("\n| Calls | MB | Open files | Threads | Children |\n|--:|--:|--:|--:|--:|")
    for number in range(calls):
        if number % 10 == 0:
            git(clone, "add", "-A")
            start_change(clone, changes[number // 10 % len(changes)])
            server.call("hotspots")
        elif number % 10 == 1:
            server.call("check_change", revision="no-such-branch")
        elif number % 10 == 2:
            server.call("check_change", revision="HEAD")
        else:
            server.check()
        if (number + 1) % max(1, calls // 5) == 0:
            print(f"| {number + 1:,} | {server.holdings()} |", flush=True)


@click.command(help=__doc__)
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--calls", default=1000, show_default=True)
def main(repositories: tuple[Path, ...], calls: int) -> None:
    def measure(clone: Path, changes: list[str]) -> None:
        time.sleep(1)  # git reads each file that is as new as the index, until that is rewritten
        git(clone, "status")
        server = Server(clone)
        with server.process:
            speed(clone, server, changes)
            endurance(clone, server, changes, calls)

    in_each(repositories, measure)


if __name__ == "__main__":
    main()
