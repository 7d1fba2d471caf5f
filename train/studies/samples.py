"""Random files of a repository, for the studies of the reader."""

import csv
import random
from contextlib import closing
from pathlib import Path

from jitguard.git.tree import files_of

from ..clones import open_clone

_PINNED = Path(__file__).with_name("sampled_repositories.csv")  # those behind the docs' figures
_SIZES = range(1000, 40_000)  # bytes


def sample(
    clones: Path, name: str, suffixes: tuple[str, ...], count: int
) -> list[tuple[str, bytes]]:
    """Each file's ending and content, at the repository's pinned commit or else at its newest."""
    with _PINNED.open(newline="") as listing:
        commits = {row["name"]: row["commit"] for row in csv.DictReader(listing)}
    with closing(open_clone(clones, name, commits.get(name))) as repository:
        files = [
            file
            for file in files_of(repository, str(repository.head)).values()
            if file.path.endswith(suffixes) and file.size in _SIZES
        ]
        chosen = random.Random(0).sample(files, min(count, len(files)))
        return [(Path(file.path).suffix, repository.blob(file.blob) or b"") for file in chosen]
