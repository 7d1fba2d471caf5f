"""Why a hunk is risky: what its history says, and the true statements that moved its score."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from jitguard.features.hunks import BAGS, COLUMN, SIZE_INPUTS
from jitguard.git.change import Change
from jitguard.model.prediction import Prediction, Predictor
from jitguard.source.file_diff import NO_LINES
from jitguard.source.kinds import Kind, kind_of
from jitguard.wording import counted

_MOST = 2
_LEAST_EFFECT = 1.02  # the hunk's risk, over its risk without the fact
_WORTH_A_TEST = 20  # new lines of logic
_WITHOUT_LINES = {  # by the file's status
    "A": "marks its folder as a package",
    "D": "deletes an empty file",
    "M": "changes the file's mode",
    "R": "gives the file another name",
}


class _Fact(NamedTuple):
    statement: str
    without: dict[str, float]  # the inputs as they would be if it were not so


def reasons_for(
    predictor: Predictor, prediction: Prediction, number: int, recalled: list[str], said: list[str]
) -> list[str]:
    """First what history `recalled` of the hunk, and then what raised its risk most.

    Nothing is repeated that was `said` of another place in its file.
    """
    reasons = [each for each in recalled if each not in said]
    if len(reasons) >= _MOST:
        return reasons
    return (reasons + _by_effect(predictor, prediction, number, said))[:_MOST]


def _by_effect(
    predictor: Predictor, prediction: Prediction, number: int, said: Collection[str]
) -> list[str]:
    features = prediction.features
    assert features is not None
    logic = features.logic[number]
    if logic.hunk is NO_LINES:
        return [_WITHOUT_LINES[prediction.change.files[logic.file_number].status]]
    row = features.rows[number]
    inputs = dict(zip(COLUMN, row.tolist(), strict=True))
    facts = [fact for fact in _about_the_file(inputs, prediction) if fact.statement not in said]
    size = _size(inputs, is_riskiest=number == prediction.risks.argmax(), change=prediction.change)
    facts.append(size)
    variants = np.tile(row, (len(facts) + 1, 1))  # the last stays as it is
    for variant, fact in zip(variants, facts, strict=False):
        variant[[COLUMN[name] for name in fact.without]] = list(fact.without.values())
    # No fact is about the hashed words, which take most of the network's time.
    no_words = np.zeros((len(variants), len(BAGS)), np.int64)
    _, risks = predictor.run_hunks(variants, np.zeros(0, np.int64), no_words)
    effects = zip((risks[-1] / risks[:-1]).tolist(), facts, strict=True)
    ranked = sorted(effects, key=lambda pair: -pair[0])
    moved = [fact for effect, fact in ranked if effect >= _LEAST_EFFECT]
    return [fact.statement for fact in moved[:_MOST] or [size]]


def _size(inputs: dict[str, float], is_riskiest: bool, change: Change) -> _Fact:
    new, gone = int(inputs["new_lines"]), int(inputs["gone_lines"])
    if not new and not gone:
        return _Fact("moves, renames or rearranges logic", {})
    if not new:
        statement = f"removes {counted(gone, 'line')} of logic"
    elif not gone:
        statement = f"{counted(new, 'new line')} of logic"
    elif new == gone:
        statement = f"rewrites {counted(new, 'line')} of logic"
    else:
        statement = f"replaces {counted(gone, 'line')} of logic with {new:,}"
    if is_riskiest and new >= _WORTH_A_TEST and not _touches_tests(change):
        statement += " and no test touched"
    # Against a hunk of a few lines, so that size is the reason only where it is unusual.
    scale = min(1.0, 8 / max(new, gone))
    return _Fact(statement, {name: inputs[name] * scale for name in SIZE_INPUTS})


def _touches_tests(change: Change) -> bool:
    """They may live in the source file itself, as in Rust."""
    return any(
        kind_of(file.path, file.is_test) is Kind.TEST or b"assert" in file.patch
        for file in change.files
    )


def _about_the_file(inputs: dict[str, float], prediction: Prediction) -> Iterator[_Fact]:
    change, past = prediction.change, prediction.past
    fixes, recent = int(inputs["file_fixes_year"]), int(inputs["file_commits_month"])
    without: dict[str, float]
    if fixes >= 2:
        without = {name: 0 for name in inputs if name.startswith("file_") and "fix" in name}
        yield _Fact(f"file fixed {fixes} times in the past year", without)
    if recent >= 3:
        without = {
            "file_commits_month": 0,
            "file_fixes_month": 0,
            "file_own_commits_month": 0,
            "file_idle_hours": 30 * 24,
        }
        yield _Fact(f"file changed {recent} times in the past 30 days", without)
    is_first = inputs["file_commits"] and not inputs["file_own_commits"]
    if is_first and past.history.is_complete(change.parent):
        whose = "your" if change.commit is None else "the author's"
        without = {"file_own_commits": max(1, inputs["file_commits"] / 2)}
        yield _Fact(f"{whose} first change to this file", without)
