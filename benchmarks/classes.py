"""Times the class history, and the hook with and without --classes.

python benchmarks/classes.py ZOOKEEPER_CLONE [OTHER_JITGUARD]

Another version's command, from an environment of its own, reads the whole history too.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import JITGUARD, git, heading, row, timed, typical

REPLAYED = 30  # the newest commits, each staged, judged and committed again


def main(source: Path, other: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        git(Path(), "clone", "-qs", source, clone)
        commits = git(clone, "rev-list", "--first-parent", f"-{REPLAYED + 1}", "HEAD").split()[::-1]
        git(clone, "reset", "-q", "--hard", commits[0])
        heading(source.name)

        def run(cache: str, *args: str):
            os.environ["XDG_CACHE_HOME"] = str(Path(scratch, cache))
            return timed([*JITGUARD, *args], clone)

        def timed_install(cache: str, command: list[str], classes: bool = True):
            (clone / ".jitguard.toml").write_text("classes = true" if classes else "")
            (clone / ".git/hooks/pre-commit").unlink(missing_ok=True)
            os.environ["XDG_CACHE_HOME"] = str(Path(scratch, cache))
            return timed([*command, "install"], clone)

        newest = git(source, "rev-list", "-1", "--no-merges", "HEAD", "--", "*/main/*.java")
        plain = run("plain", "score", newest)
        row("first score", run("lazy", "score", "--classes", newest), "no classes", plain)
        bare = timed_install("bare", JITGUARD, classes=False)
        whole = timed_install("classes", JITGUARD)
        row("`install`, which reads the whole history", whole, "no classes", bare)
        if other:
            its_bare = timed_install("other bare", other, classes=False)
            its_whole = timed_install("other", other)
            row("The same", whole, "the other version", its_whole)
            added = whole._replace(seconds=whole.seconds - bare.seconds)
            its_added = its_whole._replace(seconds=its_whole.seconds - its_bare.seconds)
            row("What the classes add to it", added, "the other version", its_added)
        with_classes, without = [], []
        for commit in commits[1:]:
            git(clone, "read-tree", commit)
            if git(clone, "diff", "--cached", "--name-only", "--", "*.java"):
                without.append(run("bare", "hook", "pre-commit", "--no-classes"))
                with_classes.append(run("classes", "hook", "pre-commit", "--classes"))
            git(clone, "reset", "-q", "--soft", commit)
        row(
            f"hook, median of {len(without)}", typical(with_classes), "no classes", typical(without)
        )
        slowest = max(range(len(without)), key=with_classes.__getitem__)
        row("hook, slowest", with_classes[slowest], "no classes", without[slowest])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:3])
