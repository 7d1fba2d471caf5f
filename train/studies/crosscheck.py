"""Checks the change metrics against PyDriller, and accounts for each difference.

python -m jitguard_train.studies.crosscheck REPOSITORY
"""

import math
import posixpath
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import click
import pydriller

from jitguard.features.metrics import measure
from jitguard.git.change import Change, ChangedFile
from jitguard.git.dates import DAY, YEAR
from jitguard.git.process import clone
from jitguard.git.repository import Repository
from jitguard.git.revisions import list_commits
from jitguard.history.past import History
from jitguard.report.progress import track
from jitguard.settings import Settings
from jitguard.source.reader import ChangeReader

from .. import arguments

_Sizes = tuple[int, int, int]  # lines added, deleted, and before


class Peer:
    """The 13 metrics that need no message, from PyDriller's data alone."""

    def __init__(self, folder: Path) -> None:
        self._ancestors: dict[str, set[str]] = {}
        self._facts: dict[str, tuple[str, int]] = {}
        self._touched: dict[str, set[str]] = defaultdict(set)
        self._renamed: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.files: dict[str, dict[tuple[str, str], _Sizes]] = {}
        walk = pydriller.Repository(str(folder), use_mailmap=True)
        commits = {commit.hash: commit for commit in walk.traverse_commits()}
        order = TopologicalSorter({name: commit.parents for name, commit in commits.items()})
        for commit in track(
            [commits[name] for name in order.static_order()], "Reading with PyDriller"
        ):
            self._ancestors[commit.hash] = set().union(
                *(self._ancestors[p] | ({p} & self._facts.keys()) for p in commit.parents)
            )
            if not commit.merge:
                self._add(commit)

    def _add(self, commit: pydriller.Commit) -> None:
        address = (commit.author.email or "").lower()
        self._facts[commit.hash] = address, int(commit.author_date.timestamp())
        files = self.files[commit.hash] = {}
        for file in commit.modified_files:
            old, new = file.old_path or file.new_path or "", file.new_path or file.old_path or ""
            before = file.content_before or b""
            length = before.count(b"\n") + (before[-1:] not in (b"", b"\n"))
            files[old, new] = file.added_lines, file.deleted_lines, length
            for name in (old, new, _top(old), _top(new)):
                self._touched[name].add(commit.hash)
            if old != new:
                self._renamed[new].append((commit.hash, old))

    def metrics(self, commit: str, files: dict[tuple[str, str], _Sizes]) -> dict[str, float]:
        earlier, (author, time) = self._ancestors[commit], self._facts[commit]
        pasts = [self._past(old, earlier) | self._past(new, earlier) for old, new in files]
        idle = [max(0, time - max(self._facts[c][1] for c in past)) for past in pasts if past]
        own = {c for c in earlier if self._facts[c][0] == author}
        churn = [added + deleted for added, deleted, _ in files.values()]
        tops, to_any = {_top(new) for _, new in files}, set().union(*pasts)
        return {
            "ns": len(tops),
            "nd": len({posixpath.dirname(new) for _, new in files}),
            "nf": len(files),
            "entropy": -sum(n / sum(churn) * math.log2(n / sum(churn)) for n in churn if n),
            **{
                name: sum(s[n] for s in files.values()) for n, name in enumerate(("la", "ld", "lt"))
            },
            "ndev": len({self._facts[c][0] for c in to_any}),
            "age": sum(idle) / len(idle) / DAY if idle else 0,
            "nuc": len(to_any),
            "exp": len(own),
            "rexp": sum(1 / (1 + max(0, time - self._facts[c][1]) // YEAR) for c in own),
            "sexp": len(own & set().union(*(self._touched[top] for top in tops))),
        }

    def _past(self, path: str, among: set[str]) -> set[str]:
        found = self._touched[path] & among
        for commit, old in self._renamed[path]:
            if commit in among:
                found |= self._past(old, self._ancestors[commit])
        return found


def _top(path: str) -> str:
    return path.partition("/")[0] + "/" if "/" in path else "/"


def _reconcile(change: Change, theirs: dict[tuple[str, str], _Sizes]) -> Iterator[str]:
    """Apply jitguard's documented rules to PyDriller's files, naming each that applied."""
    for file in change.ignored:
        if theirs.pop((file.old_path, file.path), None):
            yield "jitguard leaves out lock, generated and vendored files"
    for file in change.files:
        key = file.old_path, file.path
        if key not in theirs or theirs[key] == (sizes := _sizes(file)):
            continue
        added, deleted, before = theirs[key]
        if not file.has_lines:
            yield "binary files and submodules have no lines in jitguard"
        elif not file.patch and not before:
            yield "PyDriller gives no content for a file whose lines did not change"
        elif (added - deleted, before) == (sizes[0] - sizes[1], sizes[2]):
            yield "git aligns lines otherwise with context than without; the net change agrees"
        else:
            continue
        theirs[key] = sizes


def _sizes(file: ChangedFile) -> _Sizes:
    return file.lines_added, file.lines_deleted, file.lines_before


def compare(folder: Path) -> tuple[int, Counter[str], list[str]]:
    """How many commits were compared, how many each rule applied to, and what none explains."""
    peer, repository, settings = Peer(folder), Repository(folder), Settings()
    commits = list_commits(repository, ["HEAD"], "--no-merges")
    history = History(repository, settings, commits)
    rules: Counter[str] = Counter()
    unexplained = []
    for commit, change in zip(
        commits, ChangeReader(repository, settings).commits(commits), strict=True
    ):
        assert isinstance(change, Change), change
        files = peer.files[commit]
        rules.update(set(_reconcile(change, files)))
        ours = measure(change, history.before(change), settings)._asdict()
        for name, value in peer.metrics(commit, files).items():
            if not math.isclose(ours[name], value, abs_tol=1e-9):
                unexplained.append(f"{commit} {name}: {ours[name]} here, {value} from PyDriller")
    return len(commits), rules, unexplained


@click.command(help=__doc__)
@click.argument("repository", type=arguments.EXISTING_FOLDER)
def main(repository: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:  # PyDriller rewrites the configuration
        clone(str(repository.absolute()), Path(scratch, "clone"), bare=False)
        count, rules, unexplained = compare(Path(scratch, "clone"))
    print(f"{count:,} commits compared on 13 metrics")
    for rule, commits in rules.most_common():
        print(f"{commits:6,}  {rule}")
    print(f"{len(unexplained):6,}  values differ for no known reason", *unexplained[:20], sep="\n")
    raise SystemExit(bool(unexplained))


if __name__ == "__main__":
    main()
