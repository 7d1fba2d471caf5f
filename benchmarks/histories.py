"""Generates long histories: 200 authors, 4,096 files, and a merge every tenth commit."""

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timing import git

_START = 1_000_000_000
_SPAN = 20 * 365 * 86_400


def generated(folder: Path, commits: int, files_each: int = 1, lines_each: int = 2) -> Path:
    """A repository in `folder`, made once and kept."""
    path = folder / f"generated-{commits}-{files_each}-{lines_each}"
    if not path.exists():
        draft = path.with_suffix(".draft")
        git(folder, "init", "-q", "--bare", "-b", "main", draft)
        command = ["git", "-c", "core.compression=1", "fast-import", "--quiet", "--force"]
        with subprocess.Popen(command, cwd=draft, stdin=subprocess.PIPE, text=True) as process:
            assert process.stdin
            process.stdin.writelines(_script(commits, files_each, lines_each))
        draft.rename(path)
    return path


def _script(commits: int, files_each: int, lines_each: int) -> Iterator[str]:
    rng = random.Random(0)
    contents: dict[str, list[str]] = {}
    edits = ""
    for number in range(1, commits + 1):
        author = int(200 * rng.random() ** 3)
        message = rng.choice(["Fix a crash", "Add a feature", "Tidy", "Speed up"])
        time = _START + _SPAN * number // commits
        yield (
            f"commit refs/heads/main\nmark :{number}\n"
            f"committer A{author} <a{author}@example.org> {time} +0000\n"
            f"data {len(message)}\n{message}\n"
        )
        if number % 10 == 0:  # the commit before was a side branch
            yield f"from :{number - 2}\nmerge :{number - 1}\n{edits}"
            continue
        edits = ""
        for _ in range(files_each):
            name = f"{int(4096 * rng.random() ** 2):03x}"
            lines = contents.setdefault(name, [])
            at = rng.randrange(len(lines) + 1)
            lines[at : at + lines_each] = [
                f"  if (size{number % 997} > {number}) grow(pool, {line});\n"
                for line in range(lines_each)
            ]
            del lines[20 * lines_each :]
            text = "".join(lines)
            edits += f"M 644 inline {'/'.join(name)}.c\ndata {len(text)}\n{text}\n"
        yield edits
