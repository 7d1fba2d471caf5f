"""The recent commits that a change is ranked among, and their cached scores."""

import contextlib
import json
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from jitguard import fix_messages
from jitguard.cache import Cache, digest
from jitguard.change import Skipped
from jitguard.deadline import NEVER, Deadline, OutOfTimeError
from jitguard.diffs import ChangeReader
from jitguard.git import Repository, decode
from jitguard.progress import Track, silent
from jitguard.revisions import list_commits

if TYPE_CHECKING:  # it needs numpy, and listing the commits need not wait for that
    from jitguard.prediction import Prediction, Predictor

SIZE = 300
FEWEST = 50  # with fewer commits, the model's own reference scores stand in
HIGH_FROM, ELEVATED_FROM = 95, 80
_VERSION = 2  # raise it with any change to what a model is told
_KEPT = 4 * SIZE  # so that other branches stay warm
_GIANT = 2000  # files in a commit
_PATIENCE = 0.8  # seconds for one commit, after which hooks leave it to commands without a deadline
_SLOW = "slow"


class Ranking:
    def __init__(self, scores: Iterable[float], fallback: list[float]) -> None:
        own = sorted(scores)
        self.size = len(own) if len(own) >= FEWEST else 0  # 0: not this repository's commits
        self._scores = own if self.size else sorted(fallback)

    def percentile(self, probability: float) -> int:
        return 100 * bisect_left(self._scores, probability) // len(self._scores)


def level_of(percentile: int) -> str:
    if percentile >= HIGH_FROM:
        return "high"
    return "elevated" if percentile >= ELEVATED_FROM else "low"


class Reference:
    """The newest non-merge commits behind HEAD; or, given `branch`, its first-parent changes."""

    def __init__(self, repository: Repository, branch: str | None = None) -> None:
        self._repository = repository
        self.tip = branch or repository.head
        self.finished = True
        limit = f"--max-count={SIZE}"
        if self.tip is None:
            self._commits = []
        elif branch is None:
            self._commits = list_commits(repository, [self.tip], limit, "--no-merges")
        else:
            lines = repository.text("rev-list", limit, "--first-parent", "--parents", branch, "--")
            self._commits = [" ".join(line.split()[:2]) for line in lines.splitlines()]
        self._settings_files = _settings_files(repository)

    def values(
        self,
        name: str,
        value_of: Callable[["Prediction"], Any],
        predictor: "Predictor",
        reader: ChangeReader,
        deadline: Deadline = NEVER,
        track: Track = silent,
    ) -> list[Any]:
        """Something that JSON can hold, for each commit that can be read in time."""
        cache = Cache(self._repository.common_dir)
        entry = f"{name}-{self._fingerprint(predictor)}"
        stored = json.loads(bytes(cache.read(entry) or b"{}"))
        known = dict(stored)
        # None marks a commit that could not be read. If one can be by now, try them all again.
        failed = [commit for commit in self._commits if known.get(commit, 0) is None]
        missing = [commit for commit in self._commits if commit not in known]
        if any(not isinstance(change, Skipped) for change in reader.commits(failed[:1])):
            missing += failed
        if deadline.timeout is None:
            missing += [commit for commit in self._commits if known.get(commit) == _SLOW]
        else:  # one giant commit must not use up every hook's time
            sizes = predictor.history.size_of
            missing = [commit for commit in missing if sizes(commit.split()[0]) <= _GIANT]
        done, patience = 0, Deadline(_PATIENCE)
        try:
            for change in track(reader.commits(missing, deadline), "Ranking", len(missing)):
                known[missing[done]] = (
                    None if isinstance(change, Skipped) else value_of(predictor.predict(change))
                )
                done, patience = done + 1, Deadline(_PATIENCE)
        except OutOfTimeError:
            self.finished = done == len(missing)
            if patience.passed and not self.finished:
                known[missing[done]] = _SLOW
        if known != stored:
            current = {commit: known.pop(commit) for commit in self._commits if commit in known}
            known = dict([*current.items(), *known.items()][:_KEPT])
            cache.write(entry, json.dumps(known).encode())
        return [value for value in map(known.get, self._commits) if value not in (None, _SLOW)]

    def _fingerprint(self, predictor: "Predictor") -> str:
        model, history, settings = predictor.model, predictor.history, predictor.settings
        complete = history.is_complete(self.tip)
        return digest(
            (_VERSION, fix_messages.VERSION, settings.ignore, settings.fix_pattern),
            (zlib.crc32(model.graph), model.facts),
            self._settings_files,
            complete or (len(history.gaps), sorted(history.index.absent_parents)),
        )


def _settings_files(repository: Repository) -> list[object]:
    """The mailmap and the attributes: git takes them from the work tree, or else the index."""
    if not repository.has_work_tree:
        staged, names = repository.attempt("rev-parse", "HEAD:.mailmap"), []
    else:
        listing = repository.run("--no-literal-pathspecs", "ls-files", "-sz", "*.gitattributes")
        staged = decode(listing)
        names = [line.partition("\t")[2] for line in staged.split("\0") if line]
    paths = [repository.root / name for name in (".mailmap", ".gitattributes", *names)]
    found: list[object] = [staged]
    for path in (*paths, repository.common_dir / "info" / "attributes"):
        with contextlib.suppress(OSError):
            if path.is_file() and not path.is_symlink():  # git follows no link to these
                found.append((path.name, zlib.crc32(path.read_bytes())))
    return found
