"""Commits as the default model sees them, with what later became of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jitguard.assess.pipeline import Pipeline
from jitguard.features.hunks import hunk_features
from jitguard.features.metrics import measure
from jitguard.git.change import Change, ChangedFile, Hunk
from jitguard.history.past import History
from jitguard.labels.result import Line, TracedFix
from jitguard.settings import Settings
from jitguard.source.kinds import Kind, is_source, kind_of


class Blame(NamedTuple):
    """What later fixes say of one commit."""

    believed: bool  # it is among some fix's `inducing`
    weight: float  # 0 to 1, over all the fixes for which it is a candidate
    lines: Mapping[Line, float]  # the same, for each line
    believed_lines: frozenset[Line]
    named: bool = False


CLEAN = Blame(False, 0.0, {}, frozenset())


class _HunkFacts(NamedTuple):
    lines_added: int
    is_source: bool
    is_test: bool
    is_fixed: bool
    row: int  # among the network's inputs; -1 if it has no logic


_HUNK_FACTS = np.dtype(list(_HunkFacts.__annotations__.items()))


class Example(NamedTuple):
    commit: str
    time: int
    lines_added: int  # to any file that is not left out
    product_and_tests_added: int  # the same without docs and data, also that of tests
    source_added: int  # lines added to source files, tests among them
    code_added: int  # the same without tests
    touches_source: bool
    defective: bool  # by the labels that accuracy is judged on
    blamed: bool  # by our SZZ
    weight: float  # of that blame
    named: bool  # as a culprit, by a later message
    rows: np.ndarray  # these three are the network's inputs
    words: np.ndarray
    bag_sizes: np.ndarray
    row_weights: np.ndarray  # of the blame on each scored hunk
    hunks: np.ndarray  # a row of _HunkFacts for each hunk of the product or of a test's source
    tracked: bool = False  # `defective` is from public labels that rest on a bug tracker


def blame_from(fixes: Iterable[TracedFix]) -> dict[str, Blame]:
    spared: dict[str, float] = defaultdict(lambda: 1.0)  # the chance that no fix was for its defect
    lines: dict[str, dict[Line, float]] = defaultdict(dict)
    believed: dict[str, set[Line]] = {}
    named = set()
    for fix in fixes:
        for candidate in fix.candidates:
            spared[candidate.commit] *= 1 - candidate.weight
            weights = lines[candidate.commit]
            for line in candidate.lines:
                weights[line] = max(weights.get(line, 0.0), candidate.weight)
            if candidate.named:
                named.add(candidate.commit)
            if candidate.commit in fix.inducing:
                believed.setdefault(candidate.commit, set()).update(candidate.lines)
    return {
        commit: Blame(
            believed=commit in believed,
            weight=1 - spared[commit],
            lines=lines[commit],
            believed_lines=frozenset(believed.get(commit, ())),
            named=commit in named,
        )
        for commit in spared
    }


def read_examples(
    pipeline: Pipeline, commits: Sequence[str], blame: Mapping[str, Blame]
) -> list[Example]:
    """One for each of the commits that can be read, in order."""
    history, changes = pipeline.history(commits), pipeline.reader.commits(commits)
    return [
        _example(change, history, pipeline.settings, blame.get(change.commit or "", CLEAN))
        for change in pipeline.budget.track(changes, "Reading commits", len(commits))
        if isinstance(change, Change)
    ]


def _example(change: Change, history: History, settings: Settings, blame: Blame) -> Example:
    past = history.before(change)
    metrics = measure(change, past, settings)
    features = hunk_features(change, past, metrics)
    row_of = {id(logic.hunk): row for row, logic in enumerate(features.logic)}
    row_weights = np.zeros(len(features.logic), np.float32)
    kinds = [(file, kind_of(file.path, file.is_test)) for file in change.files]
    source = [(file, kind) for file, kind in kinds if is_source(file.path, file.is_test)]
    product_and_tests = [
        (file, kind)
        for file, kind in kinds
        if kind.is_product or is_source(file.path, file.is_test)
    ]
    hunks = []
    for file, kind in product_and_tests:
        in_source = is_source(file.path, file.is_test)
        blamed = [line for line in blame.lines if line.path == file.path]
        for hunk in file.hunks:
            inside = [line for line in blamed if _holds(file, hunk, line.number)]
            row = row_of.get(id(hunk), -1)
            if inside and row >= 0:
                row_weights[row] = max(blame.lines[line] for line in inside)
            is_fixed = not blame.believed_lines.isdisjoint(inside)
            hunks.append(_HunkFacts(len(hunk.added), in_source, kind is Kind.TEST, is_fixed, row))
    return Example(
        commit=change.commit or "",
        time=change.time,
        lines_added=metrics.la,
        product_and_tests_added=sum(file.lines_added for file, _ in product_and_tests),
        source_added=sum(file.lines_added for file, _ in source),
        code_added=sum(file.lines_added for file, kind in source if kind is Kind.CODE),
        touches_source=bool(source),
        defective=blame.believed,
        blamed=blame.believed,
        weight=blame.weight,
        named=blame.named,
        rows=features.rows,
        words=features.words,
        bag_sizes=features.bag_sizes,
        row_weights=row_weights,
        hunks=np.array(hunks, _HUNK_FACTS),
    )


def _holds(file: ChangedFile, hunk: Hunk, line: int) -> bool:
    return file.line_in_file(hunk.start) <= line <= file.line_in_file(hunk.end)
