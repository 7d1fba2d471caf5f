"""Commits extreme changes through a real hook, and shows what it said and how long it took.

python benchmarks/hard_cases.py
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import JITGUARD, git, timed


def code(name: object, lines: int = 10) -> str:
    return "".join(f"if (size_{name} > {n}) grow_{name}(pool, {n});\n" for n in range(lines))


def many_files(root: Path, count: int = 50_000, top: str = "src", extra: str = "") -> None:
    for number in range(count):
        path = root / top / str(number // 200) / f"{top}{number}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code(number) + extra)


def huge_file(root: Path) -> None:
    with (root / "table.c").open("w") as file:
        file.writelines(code(number, 100) for number in range(48_000))  # 200 MB


def minified(root: Path) -> None:
    (root / "bundle.js").write_text(code("a", 90_000).replace("\n", ""))


def rename_storm(root: Path) -> None:
    many_files(root, 5000)
    git(root, "add", "-A")
    git(root, "commit", "-qnm", "Before")
    git(root, "rm", "-rq", "src")
    many_files(root, 5000, "lib", "edited();\n")


def attempt(prepare: Callable[[Path], None]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
        root = Path(scratch, "repository")
        git(Path(scratch), "init", "-q", root)
        git(root, "config", "user.name", "Bench")
        git(root, "config", "user.email", "bench@example.org")
        git(root, "config", "gc.auto", "0")
        git(root, "commit", "-qm", "Start", "--allow-empty")
        timed([*JITGUARD, "install"], root)
        prepare(root)
        git(root, "add", "-A")
        for title in (prepare.__name__, "the commit after it"):
            cost = timed(["git", "commit", "-qm", "Change"], root)
            print(f"{title}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB\n{cost.output}")
            (root / "next.c").write_text(code("next"))
            git(root, "add", "next.c")


if __name__ == "__main__":
    for case in (many_files, huge_file, minified, rename_storm):
        attempt(case)
