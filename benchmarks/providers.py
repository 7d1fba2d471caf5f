"""Times a provider beside the CPU, and checks that its scores are the same.

python benchmarks/providers.py JAVA_REPOSITORY cuda
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import JITGUARD, Cost, heading, row, timed, typical

JOBS = ("HEAD~5..HEAD", "--all", "--all --model kamei", "HEAD~100..HEAD --classes")


def probabilities(command: list[str], repository: Path) -> list[float]:
    output = subprocess.check_output(command, cwd=repository, stderr=subprocess.DEVNULL)
    changes = json.loads(output)["changes"]
    return [each["probability"] for c in changes for each in (c, *c.get("classes", ()))]


def cold(command: list[str], repository: Path) -> Cost:
    """With a warm cache, no model would run."""
    with tempfile.TemporaryDirectory() as cache:
        return timed(["env", f"XDG_CACHE_HOME={cache}", *command], repository)


def main(repository: Path, provider: str) -> None:
    heading(f"{provider} on {repository.name}")
    gaps = []
    for job in JOBS:
        commands = [
            [*JITGUARD, "score", *job.split(), "--format", "json", "--provider", name]
            for name in (provider, "cpu")
        ]
        scores = [probabilities(command, repository) for command in commands]
        gaps += [abs(ours - theirs) for ours, theirs in zip(*scores, strict=True)]
        ours, cpu = (typical([cold(each, repository) for _ in range(3)]) for each in commands)
        row(f"`score {job}`", ours, "cpu", cpu)
    print(f"\nThe largest difference among {len(gaps):,} probabilities is {max(gaps):.1g}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
