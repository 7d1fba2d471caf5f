"""The classes whose design is decaying fastest: those that gained most complexity and coupling.

A class as it stands at HEAD is compared with the same class on the mainline a year before.
"""

import contextlib
import time
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.classes.facts import UnreadableError
from jitguard.classes.history import WINDOW, ClassHistory, Step, series
from jitguard.classes.languages.registry import LANGUAGES, require_extra
from jitguard.classes.metrics import measure
from jitguard.classes.peers import peers_at
from jitguard.classes.recorder import Recorder
from jitguard.classes.renames import Stretch
from jitguard.classes.revisions import Key
from jitguard.classes.summary import standing, trends
from jitguard.git.dates import DAY
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.settings import Settings
from jitguard.source.headers import is_overruled

_YEAR = 365 * DAY
_LINK = 2  # a class that it uses weighs as much as this many branches


class Decay(NamedTuple):
    name: str
    path: str
    line: int
    complexity_gained: int
    links_gained: int
    complexity: list[float]  # WMC from the start to HEAD, at up to 16 points
    summary: str

    @property
    def amount(self) -> int:
        return self.complexity_gained + _LINK * self.links_gained


class Decaying(NamedTuple):
    commit: str | None
    classes: list[Decay]  # the fastest first
    notes: list[str]


def find_decaying(
    repository: Repository,
    settings: Settings,
    history: History,
    paths: list[str],
    budget: Budget,
) -> Decaying:
    """Among the classes at HEAD in these files."""
    require_extra()
    head, found, notes, were_read = repository.head, list[Decay](), list[str](), []
    assert head
    if not len(history.positions([head])):
        return Decaying(head, [], ["no classes: this clone has no history to compare"])
    start, is_partial = _a_year_before(repository, head), not history.is_complete(head)
    for language in LANGUAGES:
        own = set(filter(language.owns, paths))
        if own and (cause := language.why_unavailable()):
            notes.append(f"no classes for {language.title}: {cause}")
            continue
        were_read.append(language.title)
        if not own:
            continue
        classes = ClassHistory(history, Recorder(repository, settings, language, budget))
        try:
            found += _in_language(classes, start, head, own, notes)
        finally:
            classes.recorder.save()
        is_partial |= bool(classes.recorder.incomplete)
    if not found and were_read:
        that_was_read = "that was read" if notes else "here"
        notes.append(
            f"no {' or '.join(were_read)} class {that_was_read} grew much in the last year"
        )
    if is_partial:
        notes.append("the classes rest on partial history")
    return Decaying(head, sorted(found, key=lambda one: (-one.amount, one.name, one.path)), notes)


def _a_year_before(repository: Repository, head: str) -> str | None:
    """By commit date, as a rebased patch keeps its author date. None in a younger history."""
    listing = repository.text("rev-list", "--first-parent", "--timestamp", head)
    commits = [(int(date), commit) for date, commit in map(str.split, listing.splitlines())]
    end = _present([date for date, _ in commits])
    # A clock may have been wrong, so the year starts where most dates are on their right side.
    balances = list(accumulate(1 if abs(date - end) < _YEAR else -1 for date, _ in commits))
    recent = len(balances) - balances[::-1].index(max(balances))
    return commits[recent][1] if recent < len(commits) else None


def _present(dates: list[int]) -> int:
    """HEAD's date, unless it lies in the future, or before those of both commits behind it."""
    tomorrow = time.time() + DAY
    newest, *behind = [date for date in dates if date < tomorrow][:3] or dates[:1]
    return behind[0] if behind and newest < min(behind) else newest


def _in_language(
    classes: ClassHistory, start: str | None, head: str, paths: set[str], notes: list[str]
) -> list[Decay]:
    history, recorder, snapshot = classes.history, classes.recorder, classes.recorder.snapshot
    recent = classes.commits_behind(head, but_not=start)
    recorder.read(recent)
    peers = peers_at(head, history, recorder)
    snapshot.jump(head)
    blobs = dict(snapshot.codebase.blobs)
    snapshot.jump(start)
    changed = {history.index.paths[one] for one in history.paths_in(history.positions(recent))}
    changed.update(path for path, _ in blobs.items() - snapshot.codebase.blobs.items())  # by merges
    units = []
    for path in sorted(paths & changed):
        source = snapshot.versions.source(path, blobs[path])
        is_generated = snapshot.versions.says_generated(path, blobs[path])
        if source.problem:
            notes.append(f"no classes for {path}: it {source.problem}")
        elif not is_generated or is_overruled(recorder.repository, path):
            units += [(path, one.name) for one in source.classes if one.is_unit]
    pasts = Stretch(classes, recent, head, blobs).pasts_of(units)
    then = _measured(recorder, {one.first_name for one in pasts.values() if one.first_name})
    snapshot.jump(head)
    found = []
    for key, metrics in _measured(recorder, pasts).items():
        first_name, revisions = pasts[key]
        earlier = then.get(first_name) if first_name else None
        steps = _between(earlier, classes.in_one_line(revisions), metrics)
        complexity, links, trend = series(steps, "WMC"), series(steps, "NOL"), trends(steps)
        gains = int(complexity[-1] - complexity[0]), int(links[-1] - links[0])
        words = "; ".join(filter(None, [trend, standing(steps, peers)]))
        line = snapshot.codebase.types_in(key[0])[key[1]].facts.first_line
        decay = Decay(key[1], key[0], line, *gains, _thinned(complexity), words)
        if decay.amount > 0 and trend:
            found.append(decay)
    return found


def _measured(recorder: Recorder, keys: Iterable[Key]) -> dict[Key, list[float]]:
    """Those that exist where the snapshot stands."""
    codebase, measured = recorder.snapshot.codebase, {}
    for path, name in recorder.budget.track(sorted(keys), "Comparing classes"):
        if codebase.has((path, name)):
            with contextlib.suppress(UnreadableError):
                subject = codebase.types_in(path)[name]
                measured[path, name] = list(measure(codebase, subject).values())
    return measured


def _between(start: list[float] | None, steps: list[Step], end: list[float]) -> list[Step]:
    """From the metrics at the start, or else those of its first revision, to those at HEAD."""
    last = steps[-1]

    def step(metrics: list[float]) -> Step:
        return last._replace(revision=last.revision._replace(metrics=metrics))

    steps = [step(start), *steps] if start else steps
    before, after = series([last, step(end)], "WMC")
    is_last_revision = before == after  # not so where a merge added to it
    return [*(steps[:-1] if is_last_revision else steps), step(end)]


def _thinned(values: list[float]) -> list[float]:
    """Evenly, with the first and the last."""
    if len(values) <= WINDOW:
        return values
    return [values[number * (len(values) - 1) // (WINDOW - 1)] for number in range(WINDOW)]
