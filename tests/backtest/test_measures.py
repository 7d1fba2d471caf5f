import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from jitguard.backtest import measures
from jitguard_train.measures import effort_aware

# In the order of their scores: clean, defective, clean, defective, clean.
LABELS = [0, 1, 0, 1, 0]
SCORES = [5, 4, 3, 2, 1]
EFFORT = [1, 1, 2, 2, 4]

changes = st.lists(
    st.tuples(st.booleans(), st.integers(0, 2), st.integers(0, 5)), min_size=2, max_size=5
)


def test_a_queue_worked_by_hand():
    # 20% of the effort is 2 lines: the first two changes.
    # Areas: ours .025 + .1 + .15 + .4 = .675; best .025 + .15 + .7 = .875; worst .125.
    assert effort_aware(LABELS, SCORES, EFFORT) == pytest.approx(
        {"recall": 0.5, "popt": 0.55 / 0.75, "opened": 0.4, "false_alarms": 1}
    )
    assert measures.auc(LABELS, SCORES) == pytest.approx(3 / 6)
    assert measures.recall_in_top(LABELS, SCORES, 0.4) == 0.5


def test_a_change_that_does_not_fit_is_not_opened():
    assert measures.recall_at_effort([1, 0], [2, 1], [3, 7]) == 0
    assert measures.share_opened([2, 1], [3, 7]) == 0


def test_changes_without_lines_are_free():
    assert measures.recall_at_effort([1, 1, 1, 1], [4, 3, 2, 1], [0, 2, 0, 8]) == 0.75


@given(changes)
def test_auc_is_that_of_scikit_learn(rows):
    labels, scores, _ = zip(*rows, (True, 1, 1), (False, 1, 1), strict=True)
    assert measures.auc(labels, scores) == pytest.approx(roc_auc_score(labels, scores))


def test_popt_runs_from_the_worst_ranking_to_the_best():
    best = np.array([0, 2, 0, 1, 0])  # the defective changes first, and of those the smaller
    assert measures.popt(LABELS, best, EFFORT) == 1
    assert measures.popt(LABELS, -best, EFFORT) == 0


def test_one_score_for_all_is_chance_even_with_the_defects_listed_first():
    labels, same = [1] * 4 + [0] * 16, [1] * 20
    assert effort_aware(labels, same, same) == pytest.approx(
        {"recall": 0.2, "popt": 0.5, "opened": 0.2, "false_alarms": 16 / 5}
    )
    assert measures.recall_in_top(labels, same) == pytest.approx(0.1)
    assert measures.auc_within_size_deciles(labels, same, same) == 0.5


def test_size_earns_nothing_within_its_own_deciles():
    sizes = np.repeat(np.arange(10), 10)
    labels = np.tile(np.arange(10), 10) < sizes
    assert measures.auc(labels, sizes) > 0.8
    assert measures.auc_within_size_deciles(labels, sizes, sizes) == 0.5
    assert measures.auc_within_size_deciles(labels, sizes + labels / 2, sizes) == 1


def test_deciles_weigh_by_their_pairs():
    # Size 1: its one pair is won. Size 9: both of its pairs are lost.
    result = measures.auc_within_size_deciles([1, 0, 1, 0, 0], [2, 1, 1, 2, 2], [1, 1, 9, 9, 9])
    assert result == pytest.approx(1 / 3)


def test_without_a_defect_the_measures_are_undefined():
    clean = [0] * 5
    result = effort_aware(clean, SCORES, EFFORT)
    assert [name for name in result if not math.isnan(result[name])] == ["opened"]
    assert math.isnan(measures.auc(clean, SCORES))
    assert math.isnan(measures.auc_within_size_deciles(clean, SCORES, EFFORT))


@settings(max_examples=30)
@given(changes)
def test_a_tie_scores_the_mean_of_all_ways_to_break_it(rows):
    labels, scores, effort = np.array(rows).T

    def measure(order):
        return [
            measures.popt(labels, order, effort),
            measures.false_alarms(labels, order),
            measures.recall_in_top(labels, order, 0.5),
        ]

    broken = [scores + np.array(p) / 10 for p in itertools.permutations(range(len(rows)))]
    mean = np.mean([measure(order) for order in broken], axis=0)
    assert measure(scores) == pytest.approx(mean, nan_ok=True)


@settings(max_examples=50)
@given(changes, st.randoms())
def test_the_order_of_the_rows_changes_nothing(rows, random):
    shuffled = random.sample(rows, len(rows))
    assert effort_aware(*np.array(shuffled).T) == pytest.approx(
        effort_aware(*np.array(rows).T), nan_ok=True
    )
