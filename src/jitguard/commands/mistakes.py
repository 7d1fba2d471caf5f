"""What a person meant who typed a revision that leads nowhere."""

import os
from collections.abc import Sequence

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.git.revisions import expand, is_range, split_range


def refuse_path(repository: Repository, revision: str | None, advice: str) -> None:
    """A branch may share its name with a folder, and is then what was meant."""
    if revision and os.path.lexists(revision):
        ends = split_range(revision)[::2] if is_range(revision) else [revision]
        if not all(map(repository.commit_id, ends)):
            raise JitguardError(f"'{revision}' is a path, and {advice}")


def if_reversed(repository: Repository, revisions: Sequence[str]) -> str:
    """Advice to add for a range that holds no commits, but would with its ends swapped."""
    if len(revisions) != 1 or not is_range(revisions[0]):
        return ""
    start, dots, end = split_range(revisions[0])
    swapped = f"{end}{dots}{start}"
    if expand(repository, revisions, "-1") or not expand(repository, [swapped], "-1"):
        return ""
    return f"; the older end comes first, as in {swapped}"
