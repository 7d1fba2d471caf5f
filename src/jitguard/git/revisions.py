"""From what users type, and what git tells a hook, to commit ids."""

from collections.abc import Iterable, Sequence
from itertools import compress

from jitguard.errors import JitguardError
from jitguard.git.misspellings import advice_on
from jitguard.git.repository import Repository


def resolve(repository: Repository, revision: str, within: str = "") -> str:
    """`within` is the range that it is one end of."""
    commit = repository.commit_id(revision)
    if commit is None:
        where = f" in '{within}'" if within else ""
        raise JitguardError(
            f"unknown revision '{revision}'{where}{advice_on(repository, revision)}"
        )
    return commit


def is_range(revision: str) -> bool:
    return ".." in revision


def split_range(revision: str) -> tuple[str, str, str]:
    """Its start, its two or three dots, and its end."""
    start, dots, end = revision.partition("..")
    if end.startswith("."):
        dots, end = "...", end[1:]
    return start or "HEAD", dots, end or "HEAD"


def list_commits(repository: Repository, revisions: Sequence[str], *options: str) -> list[str]:
    """`git rev-list` of resolved revisions, newest first."""
    feed = "".join(f"{revision}\n" for revision in revisions).encode()
    return repository.run("rev-list", *options, "--stdin", "--", feed=feed).decode().split()


def expand(repository: Repository, revisions: Iterable[str], *options: str) -> list[str]:
    """Each commit once. A revision means that commit; `A..B` and `A...B` are git's ranges."""
    commits: list[str] = []
    for revision in revisions:
        if is_range(revision):
            resolved = "".join(_resolve_range(repository, revision))
            commits += list_commits(repository, [resolved], *options)
        else:
            commits.append(resolve(repository, revision))
    return list(dict.fromkeys(commits))


def parents_of(repository: Repository, commits: Sequence[str]) -> dict[str, list[str]]:
    feed = "".join(f"{commit}\n" for commit in commits).encode()
    listing = repository.run("rev-list", "--no-walk", "--parents", "--stdin", "--", feed=feed)
    return {commit: parents for commit, *parents in map(str.split, listing.decode().splitlines())}


def branch_of(repository: Repository, revision: str) -> tuple[str, str, str]:
    """For `A..B`: A, the merge base, and B."""
    if not is_range(revision):
        raise JitguardError(
            f"--squash takes a range, and '{revision}' is one revision: write '{revision}..HEAD' "
            f"for the work since it, or 'BASE..{revision}' for the branch that ends in it"
        )
    target, _, tip = _resolve_range(repository, revision)
    base = repository.attempt("merge-base", target, tip)
    if base is None:
        advice = " in this shallow clone: git fetch --unshallow"
        raise JitguardError(
            f"'{revision}' has no merge base{advice if repository.shallow_boundary else ''}"
        )
    return target, base, tip


def branch_message(repository: Repository, base: str, tip: str) -> str:
    """A message for the branch as one change: that of its only commit, or else all of them.

    The subjects in a row are its subject. A body may name a fix that is undone on purpose.
    """
    listing = repository.text(
        *("rev-list", "--no-merges", "--reverse", "--format=%B%x00"),
        *(f"{base}..{tip}", "--"),
    )
    records = listing.split("\0")[:-1]  # each starts with a line that holds its id
    messages = [record.lstrip().partition("\n")[2].strip() for record in records]
    if len(messages) == 1:
        return messages[0]
    subjects = "; ".join(message.partition("\n")[0] for message in messages[:20])
    return "\n\n".join([f"{len(messages)} commits: {subjects}", *messages])


def pushed_commits(
    repository: Repository, updates: Sequence[tuple[str, str]], limit: int
) -> list[str]:
    """The newest commits that pushing each (local, remote) pair sends anew."""
    # Deleted and new refs are zeros, tags need peeling, and a remote's commit may be unknown here.
    names = [f"{name}^{{commit}}" for update in updates for name in update]
    exists = [size is not None for size in repository.sizes(names)]
    local, remote = (list(compress(names[side::2], exists[side::2])) for side in (0, 1))
    if not local:
        return []
    wanted = local + [f"^{name}" for name in remote]
    options = (f"--max-count={limit}", "--not", "--remotes", "--not")
    return list_commits(repository, wanted, *options)


def _resolve_range(repository: Repository, revision: str) -> tuple[str, str, str]:
    start, dots, end = split_range(revision)
    return resolve(repository, start, revision), dots, resolve(repository, end, revision)
