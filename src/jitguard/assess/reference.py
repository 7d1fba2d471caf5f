"""The recent commits that a change is ranked among, and their cached scores."""

import contextlib
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from jitguard.assess.fingerprint import fingerprint
from jitguard.budget import Budget, OutOfTimeError
from jitguard.git.change import Skipped
from jitguard.git.process import GitError, Unreadable
from jitguard.git.repository import Repository
from jitguard.source.reader import ChangeReader
from jitguard.store.tables import StoredTable

if TYPE_CHECKING:  # it needs numpy, and listing the commits need not wait for that
    from jitguard.model.prediction import Predictor

Scored = tuple[float, tuple[float, ...]]  # a commit's probability, and its `Metrics`

SIZE = 300
GIANT = 2000  # files in a commit
PATIENCE = 0.8  # seconds for one commit, after which hooks leave it to commands
SECONDS_FOR_FINDINGS = 0.5  # of a hook, which ranking may not use up
_SLOW, _TOO_LARGE = "slow", "too large"


def reference_listing(tip: str | None, by_first_parent: bool = False) -> tuple[str, ...]:
    options = ("--first-parent", "--parents") if by_first_parent else ("--no-merges",)
    return ("rev-list", f"-n{SIZE}", *options, *filter(None, [tip]), "--")


class _Listed(NamedTuple):
    commits: list[str]


class Reference:
    """The newest non-merge commits behind HEAD; or, given `branch`, its first-parent changes."""

    def __init__(self, repository: Repository, branch: str | None = None) -> None:
        self._repository = repository
        self.tip = branch or repository.head
        self.is_wanted = True  # not so where no rank will be shown
        self.finished = True
        self.lacks_objects = False
        self._listing = reference_listing(self.tip, by_first_parent=bool(branch))

    @property
    def is_listed(self) -> bool:
        """Whether an earlier call has been here."""
        return self._repository.last_values.get(_Listed, self._key) is not None

    @property
    def _key(self) -> object:
        return self._listing, self._repository.shallow_boundary

    @cached_property
    def _commits(self) -> list[str]:
        """As `ChangeReader.commits` takes them."""
        if listed := self._repository.last_values.get(_Listed, self._key):
            return listed.commits
        commits = []
        with contextlib.suppress(GitError):  # a missing commit ends the walk: history is partial
            for line in self._repository.records(*self._listing, end=b"\n"):
                commits.append(" ".join(line.decode().split()[:2]))
            self._repository.last_values.put(_Listed(commits), self._key)
        return commits

    def scores(self, predictor: "Predictor", reader: ChangeReader, budget: Budget) -> list[Scored]:
        """Of each commit that can be read in time."""
        table = self._table(predictor)
        known = table.get_many(self._commits)
        # None marks a commit that could not be read. If one can be by now, try them all again.
        failed = [commit for commit in self._commits if known.get(commit, 0) is None]
        missing = [commit for commit in self._commits if commit not in known]
        if any(not isinstance(change, Skipped) for change in reader.commits(failed[:1])):
            missing += failed
        if not budget.is_hook:
            missing += [commit for commit in self._commits if known.get(commit) == _SLOW]
        else:  # one giant commit must not use up every hook's time
            sizes = predictor.history.size_of
            missing = [commit for commit in missing if sizes(commit.split()[0]) <= GIANT]
        done, patience, budget = 0, Budget(PATIENCE), budget.less(SECONDS_FOR_FINDINGS)
        try:
            for change in budget.track(reader.commits(missing, budget), "Ranking", len(missing)):
                if isinstance(change, Skipped):
                    too_large = change.reason == Unreadable.TOO_LARGE.value
                    known[missing[done]] = _TOO_LARGE if too_large else None
                else:
                    prediction = predictor.predict(change)
                    known[missing[done]] = prediction.probability, tuple(prediction.metrics)
                done, patience = done + 1, Budget(PATIENCE)
        except OutOfTimeError:
            self.finished = done == len(missing)
            if patience.is_spent and not self.finished:
                known[missing[done]] = _SLOW
        for commit in missing:
            if commit in known:
                table.put(commit, known[commit])
        self._repository.store.save()
        found = [known[commit] for commit in self._commits if commit in known]
        self.lacks_objects = None in found
        return [value for value in found if value not in (None, _SLOW, _TOO_LARGE)]

    def _table(self, predictor: "Predictor") -> StoredTable:
        repository, history = self._repository, predictor.history
        folders = history.folders_in(commit.split()[0] for commit in self._commits)
        is_complete = history.is_complete(self.tip)
        gaps = None if is_complete else (len(history.gaps), sorted(history.index.absent_parents))
        return repository.store.table("recent", fingerprint(repository, predictor, folders), gaps)
