"""Which diffs a partial clone cannot give. Git itself tells only by dying, once for each."""

from collections.abc import Callable, Iterable, Sequence

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import parse_files
from jitguard.git.process import Git, Unreadable

EXACT_RENAMES = "-M100%"  # these need no file's content

_Diffs = Callable[..., Iterable[tuple[str, bytes | Unreadable]]]  # `Repository.diffs`


def sure_to_fail(
    git: Git, diffs: _Diffs, requests: Sequence[str], options: Sequence[str]
) -> set[str]:
    """Those requests for `Repository.diffs` that need a tree or a blob which is not there."""
    failing = _lacking(git, _root_trees(git, requests))
    wants_patch = "-p" in options
    if not wants_patch and {EXACT_RENAMES, "--no-renames"}.intersection(options):
        return failing
    paths = options[options.index("--") :] if "--" in options else ()
    others = [request for request in requests if request not in failing]
    blobs = {
        request: _blobs_compared(parse_files(diff), wants_patch)
        for request, diff in diffs(others, EXACT_RENAMES, *paths)
        if isinstance(diff, bytes)
    }
    return failing | _lacking(git, blobs)


def _root_trees(git: Git, requests: Sequence[str]) -> dict[str, list[str]]:
    """The two trees that each request compares, as far as its commits are there."""
    commits = [commit for request in requests for commit in request.split()]
    listing = _ask(git, commits, "--parents")
    parents = {commit: rest for commit, *rest in map(str.split, listing)}
    listing = _ask(git, set(commits).union(*parents.values()), "--format=%T")
    trees = {
        header.split()[1]: tree for header, tree in zip(listing[::2], listing[1::2], strict=True)
    }
    compared = {}
    for request in requests:
        commit, *bases = request.split()
        bases = bases or parents.get(commit, [])
        if len(bases) < 2:  # git shows no diff for a merge
            compared[request] = [trees[each] for each in (commit, *bases) if each in trees]
    return compared


def _blobs_compared(files: list[ChangedFile], wants_patch: bool) -> list[str]:
    if not wants_patch:
        files = [file for file in files if file.status in "AD"]
        if len({file.status for file in files}) < 2:  # nothing could be a rename
            return []
    changed = [file for file in files if file.has_lines and file.old_blob != file.blob]
    return [blob for file in changed for blob in (file.old_blob, file.blob) if blob.strip("0")]


def _lacking(git: Git, needs: dict[str, list[str]]) -> set[str]:
    options = ("--objects", "--no-object-names", "--filter=tree:0")
    present = set(_ask(git, set().union(*needs.values()), *options))
    return {request for request, objects in needs.items() if not present.issuperset(objects)}


def _ask(git: Git, ids: Iterable[str], *options: str) -> list[str]:
    """What `rev-list` says of those objects that are there."""
    tolerant = ("--no-walk=unsorted", "--missing=allow-any", "--ignore-missing")
    feed = "".join(f"{each}\n" for each in ids).encode()
    if not feed:
        return []
    answer = git.run("rev-list", *tolerant, *options, "--stdin", feed=feed)
    return answer.decode().splitlines()
