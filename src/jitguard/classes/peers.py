"""How a class compares with the others of its language in the repository."""

import contextlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from jitguard.classes.facts import UnreadableError
from jitguard.classes.history import count_within
from jitguard.classes.metrics import measure
from jitguard.classes.recorder import Recorder
from jitguard.history.past import History
from jitguard.source.reader import ChangeReader
from jitguard.store.version import digest

COMPARED = ("WMC", "NOL")
_SAMPLE = 100  # files
_FEWEST = 20  # classes; among fewer, a share says little
_YOUNG = 100  # commits; a history this short changes too fast to be compared with its past
_EVERY = 32  # commits, on average, between those at which classes are counted


class Peers(NamedTuple):
    values: Mapping[str, Sequence[float]]  # by metric, ascending

    def share_below(self, metric: str, value: float) -> float:
        others = self.values.get(metric, ())
        return bisect_left(others, value) / len(others) if len(others) >= _FEWEST else 0


def peers_at(commit: str | None, history: History, recorder: Recorder) -> Peers:
    """A sample of the classes at the commit or shortly before, so that a hook finds it ready."""
    if commit is None:
        return Peers({})
    commit, settings = _milestone(commit, history), recorder.settings
    key = f"peers {recorder.language.name} {digest(settings.tests, settings.ignore)} {commit}"
    if (by_path := recorder.store.get(key)) is None:
        by_path = _census(commit, recorder)
        if not recorder.snapshot.lacks_files:
            recorder.store.put(key, by_path)
    # Attributes are the work tree's, so what they leave out cannot be stored with a commit.
    left_out = ChangeReader(recorder.repository, settings).why_left_out(list(by_path))
    kept = [rows for rows, reason in zip(by_path.values(), left_out, strict=True) if not reason]
    return Peers({name: sorted(row[name] for rows in kept for row in rows) for name in COMPARED})


def _milestone(commit: str, history: History) -> str:
    """The nearest first parent whose id divides evenly. That depends on the ancestors alone."""
    index, bounds = history.index, history.ancestry(commit)
    position = index.position(commit)
    if position is None or count_within(bounds) < _YOUNG:
        return commit
    while int(index.commit_id(position), 16) % _EVERY:
        position = next(iter(history.graph.parents(position)), -1)
        if position < 0:  # a root, or a parent that this clone lacks
            return commit
    return index.commit_id(position)


def _census(commit: str, recorder: Recorder) -> dict[str, list[dict[str, float]]]:
    """For each file of the sample, the compared metrics of its classes."""
    recorder.snapshot.jump(commit)
    codebase, by_path = recorder.snapshot.codebase, dict[str, list[dict[str, float]]]()
    drawn = sorted(filter(recorder.is_own, codebase.blobs), key=_lot)
    says_generated = recorder.snapshot.versions.says_generated
    by_hand = (path for path in drawn if not says_generated(path, codebase.blobs[path]))
    for path in islice(by_hand, _SAMPLE):
        by_path[path] = []
        for subject in codebase.types_in(path).values():
            recorder.budget.check()
            if subject.facts.is_unit:
                with contextlib.suppress(UnreadableError):
                    metrics = measure(codebase, subject)
                    by_path[path].append({name: metrics[name] for name in COMPARED})
    return by_path


def _lot(path: str) -> tuple[int, str]:
    """As good as random, but a file that is drawn once is drawn again, and so is cached."""
    return crc32(ascii(path).encode()), path
