"""One change in full: its riskiest code, what is usual here, and who knows its files."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from jitguard.assess.assessor import Assessor
from jitguard.assess.excerpts import Excerpt, excerpt_of
from jitguard.assess.result import Assessment, FullReport
from jitguard.assess.usual import Usual, usual_values
from jitguard.features.metrics import Metrics
from jitguard.findings.citations import cite
from jitguard.git.change import Change, subject_of
from jitguard.history.index import FIX
from jitguard.history.past import Past
from jitguard.model.prediction import Prediction
from jitguard.source.logic import Logic
from jitguard.testing.result import TestsToRun

_MOST_FILES = 5  # for which people are named
_MOST_PEOPLE = 5  # for each file
_EARLIER = 3  # commits of a file, and as many fixes
_SWEEPING = 50  # files in a commit; its author need not know any of them


class Familiar(NamedTuple):
    path: str
    people: list[str]  # in alphabetical order


class EarlierCommit(NamedTuple):
    commit: str
    time: int
    subject: str
    is_fix: bool


@dataclass
class Explanation:
    report: FullReport  # of this change alone
    reads_hunks: bool  # whether the model does
    excerpts: list[Excerpt]  # one for each of the assessment's places
    usual: dict[str, Usual]  # by metric; empty before the first commit
    usual_among: int  # commits
    familiar: list[Familiar]  # riskiest file first
    other_files: int  # with a history, beyond those
    history: dict[str, list[EarlierCommit]]  # of each place's file, newest first

    @property
    def assessment(self) -> Assessment:
        return self.report.changes[0]


def explain(assessor: Assessor, change: Change, tests: TestsToRun | None = None) -> Explanation:
    report = replace(assessor.report([]), tests=tests).read_whole()
    prediction = assessor.predictor.predict(change)
    assessment = assessor.assess(prediction, always_explain=True)
    report.changes.append(assessment)
    report.notes.extend(assessor.classes.notes if assessor.classes else ())
    files, features = change.files, prediction.features
    logic = [features.logic[number] for number in prediction.riskiest_first] if features else []
    shown = logic[: len(assessment.places)]
    recent = [metrics for _, metrics in assessor.recent]
    known = _files_with_a_past(prediction, logic)
    return Explanation(
        report=report,
        reads_hunks=features is not None,
        excerpts=[excerpt_of(files[one.file_number], one.hunk, one.first_line) for one in shown],
        usual=usual_values(Metrics._fields, recent),
        usual_among=len(recent),
        familiar=[Familiar(files[n].path, _people(prediction, n)) for n in known[:_MOST_FILES]],
        other_files=len(known[_MOST_FILES:]),
        history={
            files[number].path: _earlier(assessor, prediction.past, number)
            for number in known
            if any(one.file_number == number for one in shown)
        },
    )


def _files_with_a_past(prediction: Prediction, riskiest_first: list[Logic]) -> list[int]:
    """Their numbers: the riskiest first, and those without logic by their size."""
    sizes = [file.lines_added + file.lines_deleted for file in prediction.change.files]
    largest_first = sorted(range(len(sizes)), key=lambda number: -sizes[number])
    ordered = dict.fromkeys([*(one.file_number for one in riskiest_first), *largest_first])
    return [number for number in ordered if len(prediction.past.by_file[number])]


def _earlier(assessor: Assessor, past: Past, file_number: int) -> list[EarlierCommit]:
    """The file's newest commits, and its newest fixes."""
    index = past.history.index
    commits = index.newest_first(past.by_file[file_number])
    fixes = commits[index.flags[commits] & FIX > 0][:_EARLIER].tolist()
    earlier = []
    for position in dict.fromkeys(commits[:_EARLIER].tolist() + fixes):
        commit, time, message = cite(index.commit_id(position), assessor.reader.repository)
        earlier.append(EarlierCommit(commit, time, subject_of(message), position in fixes))
    return earlier


def _people(prediction: Prediction, file_number: int) -> list[str]:
    """The last few others to work on a file. Sweeps count only if nobody else has."""
    past = prediction.past
    commits = past.by_file[file_number]
    commits = commits[past.history.person[commits] != past.person]
    focused = commits[past.history.index.size[commits] <= _SWEEPING]
    author = _name(prediction.change.author)  # who may have used another address
    names = _latest(past, focused, author) or _latest(past, commits, author)
    return sorted(names, key=str.casefold)


def _latest(past: Past, commits: np.ndarray, without: str) -> list[str]:
    history, index = past.history, past.history.index
    # The id settles ties, which the order of the index must not.
    newest_first = commits[np.lexsort((index.ids[commits, 0], -index.time[commits]))]
    by_person: dict[int, str] = {}
    for commit in newest_first.tolist():
        name = _name(history.people.mapped[index.author[commit]])
        by_person.setdefault(history.person[commit], name)
    names = dict.fromkeys(by_person.values())
    others = [name for name in names if name not in ("", without) and "[bot]" not in name]
    return others[:_MOST_PEOPLE]


def _name(author: str) -> str:
    return author.partition("<")[0].strip()
