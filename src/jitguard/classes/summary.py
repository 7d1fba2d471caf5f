"""A class's history in words. Metrics that move together are said once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from jitguard.classes.history import Step, series
from jitguard.classes.peers import Peers
from jitguard.classes.revisions import Revision
from jitguard.wording import counted

_MOST_TRENDS = 2
_LEAST_MOVE = 0.1  # of the first value
_UNUSUAL = 0.75  # the share of classes that a class must pass for that to be said


class _Trend(NamedTuple):
    metric: str
    least: int  # a smaller move is not worth saying
    up: str
    down: str


_SIZE = (
    _Trend("NM", 2, "grew from {} to {} {method}{s}", "shrank from {} to {} {method}{s}"),
    _Trend("WMC", 4, "complexity rose from {} to {}", "complexity fell from {} to {}"),
    _Trend("TLOC", 10, "grew from {} to {} code line{s}", "shrank from {} to {} code line{s}"),
    _Trend("NF", 3, "grew from {} to {} field{s}", "shrank from {} to {} field{s}"),
)
_COUPLING = (
    _Trend("NOL", 2, "dependencies rose from {} to {}", "dependencies fell from {} to {}"),
)
_INHERITANCE = (
    _Trend("NOA", 1, "ancestors rose from {} to {}", "ancestors fell from {} to {}"),
    _Trend("NOD", 2, "subclasses rose from {} to {}", "subclasses fell from {} to {}"),
)
_STANDINGS = {"NOL": "more coupled", "WMC": "more complex"}
_LEAST_TO_STAND_OUT = {"NOL": 3, "WMC": 10}


def summary(steps: Sequence[Step], peers: Peers) -> str:
    """What the newest revision did, where the class has been heading, and how it compares."""
    clauses = [_what_changed(steps[-1].revision), trends(steps), standing(steps, peers)]
    return "; ".join(filter(None, clauses))


def trends(steps: Sequence[Step]) -> str:
    """The largest moves from the first of these revisions to the last, each of another kind."""
    found = [trend for kind in (_SIZE, _COUPLING, _INHERITANCE) if (trend := _telling(kind, steps))]
    if not found:
        return ""
    phrases = [_phrase(trend, steps) for trend in found[:_MOST_TRENDS]]
    return ", and ".join([f"{phrases[0]} in {len(steps)} revisions", *phrases[1:]])


def standing(steps: Sequence[Step], peers: Peers) -> str:
    shares = [
        (peers.share_below(metric, value), words)
        for metric, words in _STANDINGS.items()
        if (value := series(steps, metric)[-1]) >= _LEAST_TO_STAND_OUT[metric]
    ]
    share, words = max(shares, default=(0, ""))
    if share < _UNUSUAL:
        return ""
    return f"{words} than {min(95, int(share * 20) * 5)}% of classes"  # a sample is no finer


def _what_changed(revision: Revision) -> str:
    edit, tally = revision.edit, revision.tally
    noun = "function" if edit.is_module else "method"
    if tally is None:
        return "its last version could not be read"
    if edit.is_new:
        return f"new, with {counted(tally.added, noun)}"
    done = {"added": tally.added, "changed": tally.changed, "removed": tally.removed}
    phrases: list[str] = []
    for verb, count in done.items():
        if count:
            phrases.append(f"{count:,} {verb}" if phrases else f"{counted(count, noun)} {verb}")
    methods = " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
    if tally.is_renamed:
        return f"renamed, with {methods}" if methods else "renamed"
    if methods:
        return methods
    if edit.fields_added:
        return f"{counted(edit.fields_added, 'field')} added"
    if edit.added:
        return f"{counted(edit.added, 'statement')} changed outside its {noun}s"
    if edit.deleted:
        return f"{counted(edit.deleted, 'statement')} removed"
    return f"rearranged, or changed outside its {noun}s"


def _telling(kind: Sequence[_Trend], steps: Sequence[Step]) -> _Trend | None:
    """The first that moved enough, unless a later one moved twice as much."""
    best, largest = None, 0.0
    for trend in kind:
        values = series(steps, trend.metric)
        first, last = values[0], values[-1]
        size = abs(math.log1p(last) - math.log1p(first))
        if abs(last - first) >= max(trend.least, first * _LEAST_MOVE) and size > 2 * largest:
            best, largest = trend, size
    return best


def _phrase(trend: _Trend, steps: Sequence[Step]) -> str:
    values = series(steps, trend.metric)
    first, last = int(values[0]), int(values[-1])
    method = "function" if steps[-1].revision.edit.is_module else "method"
    words = trend.up if last > first else trend.down
    return words.format(f"{first:,}", f"{last:,}", method=method, s="" if last == 1 else "s")
