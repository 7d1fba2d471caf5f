"""Every revision of every class in a repository, with what later fixes say about it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Budget, Track, silent
from jitguard.classes.history import ClassHistory, Step
from jitguard.classes.inputs import INPUTS, as_arrays
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.languages.registry import LANGUAGES, TITLES
from jitguard.classes.recorder import Recorder
from jitguard.classes.revisions import Key, Record
from jitguard.errors import JitguardError
from jitguard.git.change import Change
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.labels.maturity import mature_until
from jitguard.labels.result import TracedFix
from jitguard.labels.szz import label
from jitguard.settings import Settings


class Place(NamedTuple):
    language: str
    commit: str
    path: str
    first_line: int
    last_line: int


@dataclass(frozen=True)
class Revisions:
    """One row for each revision, oldest first."""

    history: np.ndarray  # revision, step, input
    present: np.ndarray  # revision, step
    time: np.ndarray
    lines_added: np.ndarray  # to the class, as git counts them
    fixed_at: np.ndarray  # when a fix first changed lines that it wrote; infinite if none did
    faulty: np.ndarray  # it holds a defect, whichever revision brought that in
    family: np.ndarray  # shared by all classes that ever stood in one file, under any name
    place: np.ndarray  # of Place

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: np.ndarray | slice) -> "Revisions":
        return Revisions(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def inducing(self) -> np.ndarray:
        return self.fixed_at < np.inf

    @property
    def language(self) -> np.ndarray:
        return np.array([place.language for place in self.place])

    def newest(self, name: str) -> np.ndarray:
        return self.history[:, -1, INPUTS.index(name)]

    @classmethod
    def joined(cls, parts: Sequence["Revisions"]) -> "Revisions":
        return cls(*(np.concatenate([getattr(p, c.name) for p in parts]) for c in fields(cls)))


def read_revisions(
    repository: Repository,
    settings: Settings,
    fixes: Iterable[str],
    track: Track = silent,
    languages: Sequence[ClassLanguage] = LANGUAGES,
) -> Revisions:
    """The mature revisions behind HEAD, through the code that the hook runs."""
    pipeline = Pipeline(repository, settings, budget=Budget(track=track))
    history = pipeline.history(repository.tips)
    each = (
        ClassHistory(history, Recorder(repository, settings, one, pipeline.budget))
        for one in languages
    )
    present = [classes for classes in each if classes.commits_behind(repository.head)]
    if not present:
        raise JitguardError(f"class metrics are for {TITLES}, and no commit has such a file")
    labels = label(repository, settings, fixes, track=track)
    parts = [part for one in present if (part := _in_language(pipeline, history, one, labels))]
    if not parts:
        raise JitguardError("no commit behind HEAD changed a class outside the tests")
    revisions = Revisions.joined(parts)
    revisions = revisions[revisions.time.argsort(kind="stable")]
    return revisions[revisions.time <= mature_until(history, [fix.commit for fix in labels])]


def _in_language(
    pipeline: Pipeline, history: History, classes: ClassHistory, labels: list[TracedFix]
) -> Revisions | None:
    commits, recorder = classes.commits_behind(pipeline.repository.head), classes.recorder
    classes.read_all(pipeline.repository.head)
    rows: list[tuple[Change, Key, list[Step], int]] = []
    records: dict[str | None, Record] = {}
    changes = pipeline.reader.commits(commits)
    for change in pipeline.budget.track(changes, "Following classes", len(commits)):
        if isinstance(change, Change):
            record = records[change.commit] = recorder.of_change(change)
            added = _lines_added(change, record)
            change.files = change.ignored = []  # the patches of a whole history are large
            rows += [(change, k, classes.steps(record, k, change.time), added[k]) for k in added]
    if not rows:
        return None
    rows.sort(key=lambda row: (row[0].time, row[0].commit, row[1]))
    keys = [(change.commit or "", key) for change, key, _, _ in rows]
    lineages, families = _relations(records.values(), [key for _, key in keys])
    fixed_at, faulty = _blame(labels, records, keys, lineages, history)
    places = (
        Place(recorder.language.name, commit, key[0], *records[commit].revisions[key][:2])
        for commit, key in keys
    )
    return Revisions(
        **as_arrays([steps for _, _, steps, _ in rows]),
        time=np.array([change.time for change, *_ in rows]),
        lines_added=np.array([added for *_, added in rows]),
        fixed_at=fixed_at,
        faulty=faulty,
        family=np.unique([families[key[0]] for _, key in keys], return_inverse=True)[1],
        place=np.fromiter(places, object),
    )


def _lines_added(change: Change, record: Record) -> dict[Key, int]:
    """For each changed class in a file that the settings do not leave out."""
    files = {file.path: file for file in change.files}
    added = {key: 0 for key in record.revisions if key[0] in files}
    for path in {path for path, _ in added}:
        owner = _owners(record, path)
        for hunk in files[path].hunks:
            for line in range(hunk.start, hunk.start + len(hunk.added)):
                if line in owner:
                    added[owner[line]] += 1
    return added


def _owners(record: Record, path: str) -> dict[int, Key]:
    """The innermost changed class at each line. Records list outer classes first."""
    return {
        line: key
        for key, revision in record.revisions.items()
        if key[0] == path
        for line in range(revision.first_line, revision.last_line + 1)
    }


def _relations(records: Iterable[Record], keys: list[Key]) -> tuple[DisjointSet, DisjointSet]:
    """Which keys are one class, and which paths shared a class or a class's name."""
    lineages, families = DisjointSet(keys), DisjointSet(path for path, _ in keys)
    first_path = {name: path for path, name in reversed(keys)}
    for path, name in keys:
        families.merge(path, first_path[name])
    for record in records:
        for key, origin in record.origins.items():
            for one in (key, origin):
                lineages.add(one)
                families.add(one[0])
            lineages.merge(key, origin)
            families.merge(key[0], origin[0])
    return lineages, families


def _blame(
    fixes: list[TracedFix],
    records: dict[str | None, Record],
    places: list[tuple[str, Key]],
    lineages: DisjointSet,
    history: History,
) -> tuple[np.ndarray, np.ndarray]:
    def leads_to(earlier: str, later: str) -> bool:
        return bool(bisect_right(history.ancestry(later), history.index.position(earlier) or 0) % 2)

    row_of = {place: row for row, place in enumerate(places)}
    rows_of = defaultdict(list)
    for row, (_, key) in enumerate(places):
        rows_of[lineages[key]].append(row)
    fixed_at, faulty = np.full(len(places), np.inf), np.zeros(len(places), bool)
    for fix in fixes:
        for culprit in fix.candidates:
            if culprit.commit not in fix.inducing or culprit.commit not in records:
                continue
            paths = {line.path for line in culprit.lines}
            owners = {path: _owners(records[culprit.commit], path) for path in paths}
            blamed = {owners[p][line] for p, line in culprit.lines if line in owners[p]}
            for key in blamed:
                if (row := row_of.get((culprit.commit, key), -1)) >= 0:
                    fixed_at[row] = min(fixed_at[row], fix.time)
                    for later in rows_of[lineages[key]]:
                        commit = places[later][0]
                        if commit != fix.commit and leads_to(commit, fix.commit):
                            faulty[later] |= leads_to(culprit.commit, commit)
    return fixed_at, faulty
