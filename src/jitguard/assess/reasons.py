"""Why a hunk is risky: what its history says, and the facts of its file that moved its score.

No reason restates what the diff shows, and none describes the author.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from jitguard.features.hunks import BAGS, COLUMN
from jitguard.model.prediction import Prediction, Predictor
from jitguard.source.file_diff import NO_LINES

_MOST = 2
_LEAST_EFFECT = 1.02  # the hunk's risk, over its risk without the fact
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
    facts = [fact for fact in _about_the_file(inputs) if fact.statement not in said]
    if not facts:
        return []
    variants = np.tile(row, (len(facts) + 1, 1))  # the last stays as it is
    for variant, fact in zip(variants, facts, strict=False):
        variant[[COLUMN[name] for name in fact.without]] = list(fact.without.values())
    # No fact is about the hashed words, which take most of the network's time.
    no_words = np.zeros((len(variants), len(BAGS)), np.int64)
    _, risks = predictor.run_hunks(variants, np.zeros(0, np.int64), no_words)
    effects = zip((risks[-1] / risks[:-1]).tolist(), facts, strict=True)
    ranked = sorted(effects, key=lambda pair: -pair[0])
    return [fact.statement for effect, fact in ranked if effect >= _LEAST_EFFECT]


def _about_the_file(inputs: dict[str, float]) -> Iterator[_Fact]:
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
