"""Times `jitguard label` against PyDriller's SZZ on the same fixes, and against `git log -p`.

python benchmarks/labelling.py CLONE [--sample N]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click


def clocks() -> tuple[float, float]:
    return time.monotonic(), sum(os.times()[:4])


def since(start: tuple[float, float], factor: float = 1) -> list[float]:
    """Seconds on the wall and of CPU, children included."""
    return [factor * (now - then) for now, then in zip(clocks(), start, strict=True)]


def pydriller_seconds(clone: Path, fixes: list[str], factor: float) -> list[float]:
    from pydriller import Git

    with tempfile.TemporaryDirectory() as copy:  # PyDriller writes to the configuration
        subprocess.run(["git", "clone", "-q", "--shared", clone, copy], check=True)
        git = Git(copy)
        start = clocks()
        for fix in fixes:
            git.get_commits_last_modified_lines(git.get_commit(fix))
        git.clear()
        return since(start, factor)


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.option("--sample", type=click.IntRange(1), help="Extrapolate PyDriller from N fixes.")
def main(clone: Path, sample: int | None) -> None:
    start = clocks()
    command = [sys.executable, "-P", "-m", "jitguard", "label", "--format", "json"]
    output = subprocess.run(command, cwd=clone, stdout=subprocess.PIPE, check=True).stdout
    seconds = {"jitguard label": since(start)}
    fixes = [fix["commit"] for fix in json.loads(output)["fixes"]]

    start = clocks()
    subprocess.run(["git", "log", "-p", "-U0"], cwd=clone, stdout=subprocess.DEVNULL, check=True)
    seconds["git log -p -U0"] = since(start)

    chosen = random.Random(0).sample(fixes, min(sample or len(fixes), len(fixes)))
    name = f"PyDriller, from {len(chosen):,} fixes"
    seconds[name] = pydriller_seconds(clone, chosen, len(fixes) / len(chosen))

    print(f"| {len(fixes):,} fixes | Wall, s | CPU, s |\n|---|---|---|")
    for method, (wall, cpu) in seconds.items():
        print(f"| {method} | {wall:.1f} | {cpu:.1f} |")


if __name__ == "__main__":
    main()
