"""From what users type, and what git tells a hook, to commit ids."""

import re
from collections.abc import Iterable, Sequence

from jitguard.errors import JitguardError
from jitguard.git import Repository

_RANGE = re.compile(r"(.*?)(\.\.\.?)(.*)", re.DOTALL)


def resolve(repository: Repository, revision: str) -> str:
    commit = repository.commit_id(revision)
    if commit is None:
        advice = "; this clone is shallow: git fetch --unshallow" * bool(
            repository.shallow_boundary
        )
        raise JitguardError(f"unknown revision '{revision}'{advice}")
    return commit


def list_commits(repository: Repository, revisions: Sequence[str], *options: str) -> list[str]:
    """`git rev-list` of resolved revisions, newest first."""
    feed = "".join(f"{revision}\n" for revision in revisions).encode()
    return repository.run("rev-list", *options, "--stdin", "--", feed=feed).decode().split()


def expand(repository: Repository, revisions: Iterable[str]) -> list[str]:
    """Each commit once. A revision means that commit; `A..B` and `A...B` are git's ranges."""
    commits: list[str] = []
    for revision in revisions:
        if ends := _range_ends(repository, revision):
            commits += list_commits(repository, ["".join(ends)])
        else:
            commits.append(resolve(repository, revision))
    return list(dict.fromkeys(commits))


def branch_of(repository: Repository, revision: str) -> tuple[str, str, str]:
    """For `A..B`, or `A` as short for `A..HEAD`: A, the merge base, and B."""
    target, _, tip = _range_ends(repository, revision) or (
        resolve(repository, revision),
        "..",
        resolve(repository, "HEAD"),
    )
    base = repository.attempt("merge-base", target, tip)
    if base is None:
        advice = " in this shallow clone: git fetch --unshallow" * bool(repository.shallow_boundary)
        raise JitguardError(f"'{revision}' has no merge base{advice}")
    return target, base, tip


def pushed_commits(
    repository: Repository, local: Iterable[str], remote: Iterable[str], limit: int
) -> list[str]:
    """The newest non-merge commits that no remote is known to have."""
    tips = [commit for commit in map(repository.commit_id, local) if commit]
    known = [f"^{commit}" for commit in map(repository.commit_id, remote) if commit]
    if not tips:
        return []
    options = ("--no-merges", f"--max-count={limit}", "--not", "--remotes", "--not")
    return list_commits(repository, tips + known, *options)


def _range_ends(repository: Repository, revision: str) -> tuple[str, str, str] | None:
    if not (match := _RANGE.fullmatch(revision)):
        return None
    start, dots, end = match.groups()
    return resolve(repository, start or "HEAD"), dots, resolve(repository, end or "HEAD")
