"""What findings cost, in processor time: beside the same command without them, and beside Blot.

python benchmarks/findings.py REPOSITORY... [--blot COMMAND]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from timing import JITGUARD, Command, git, timed

IMPORTS = [sys.executable, "-c", "import click, numpy, onnxruntime, rich.console, rich.table"]
MUTED = 'mute = "undoes-fix overwrites-work repeats-reverted drops-test still-referenced"\n'
ROUNDS = 20
RANGE = 500  # commits
MANY_FIXES = 1000


def seconds(command: Command, clone: Path, muted: bool = False) -> float:
    settings = clone / ".jitguard.toml"
    unseen = f'class-model = "{time.time_ns()}"\n'  # or a stored assessment would answer
    settings.write_text(unseen + (MUTED if muted else ""))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed(command, clone)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def both_clocks(command: Command, clone: Path) -> dict[str, float]:
    start = time.perf_counter()
    processor = seconds(command, clone)
    return {"processor time": processor, "by the clock": time.perf_counter() - start}


def row(job: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {job} | {ours:.2f} | {peer} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


def staged_changes(clone: Path, blot: str | None) -> None:
    """The newest changes, staged again one by one. `score` is the hook's work without its limit."""
    changes = git(clone, "rev-list", "--first-parent", f"-{ROUNDS + 1}", "HEAD").split()[::-1]
    git(clone, "reset", "-q", "--hard", changes.pop(0))
    install = both_clocks([*JITGUARD, "install"], clone)
    if blot:
        for clock, theirs in both_clocks([blot, "index"], clone).items():
            row(f"`install`, {clock}", install[clock], "`blot index`", theirs)
    score = [*JITGUARD, "score"]
    rounds = []
    for change in changes:
        git(clone, "read-tree", "-m", "-u", change)
        costs = {
            "first": seconds(score, clone),
            "again": seconds(score, clone),
            "without findings": seconds(score, clone, muted=True),
            "imports with rich's table": seconds(IMPORTS, clone),
        }
        if blot:
            costs["`blot check`"] = seconds([blot, "check"], clone)
        rounds.append(costs)
        git(clone, "commit", "-qn", "--allow-empty", "-C", change)
    for job, key in ("after `install`", "first"), ("its files' fixes cached", "again"):
        for peer in list(rounds[0])[2:]:
            average = statistics.mean if "blot" in peer else statistics.median
            ours, theirs = (average(costs[name] for costs in rounds) for name in (key, peer))
            row(f"A staged change, {job}; {average.__name__}", ours, peer, theirs)
    if blot:
        ours, theirs = (max(costs[name] for costs in rounds) for name in ("first", "`blot check`"))
        row("A staged change, after `install`; the worst", ours, "`blot check`", theirs)


def many_commits(clone: Path) -> None:
    command = [*JITGUARD, "score", f"HEAD~{RANGE}..HEAD"]
    runs = {state: seconds(command, clone) for state in ("first run", "second run")}
    without = seconds(command, clone, muted=True)
    for state, ours in runs.items():
        row(f"`score HEAD~{RANGE}..HEAD`, {state}", ours, "a third, without findings", without)


def much_fixed_file(clone: Path) -> None:
    """Whether the hook answers in time, and what it says."""
    git(clone, "init", "-q", "-b", "main")
    lines = [f"int step_{n}(int size) {{ return size + {n}; }}\n" for n in range(5 * MANY_FIXES)]
    stream = []
    for number in range(MANY_FIXES + 1):
        lines[5 * number - 1] = lines[5 * number - 1].replace("size +", "clamp(size) +")
        text = "".join(lines)
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.org> {1_600_000_000 + number} +0000\n"
            f"data 11\nFix a crash\nM 100644 inline steps.c\ndata {len(text)}\n{text}\n"
        )
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=clone, input="".join(stream), text=True, check=True
    )
    (clone / "steps.c").write_text("".join(lines).replace("clamp(size)", "size", 1))
    git(clone, "add", "steps.c")
    print(f"\n### A file with {MANY_FIXES:,} fixes, the oldest undone\n")
    for run in range(1, 4):
        start = time.perf_counter()
        said = subprocess.check_output([*JITGUARD, "hook", "pre-commit"], cwd=clone, text=True)
        print(f"Hook {run}: {time.perf_counter() - start:.2f} s by the clock\n{said}", flush=True)


@click.command()
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--blot", help="Blot's command, from an environment of its own.")
def main(repositories: tuple[Path, ...], blot: str | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every run would compile jitguard
        for number, repository in enumerate(repositories):
            clone = folder / str(number)
            git(folder, "clone", "-q", "--shared", repository.absolute(), clone)
            print(f"\n### {repository}\n\n| Job | Seconds | Beside | Seconds | Ratio |")
            print("|---|--:|---|--:|--:|")
            staged_changes(clone, blot)
            many_commits(clone)
        (folder / "generated").mkdir()
        much_fixed_file(folder / "generated")


if __name__ == "__main__":
    main()
