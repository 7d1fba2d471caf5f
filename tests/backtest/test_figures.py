import json

import numpy as np
import pytest

from jitguard.backtest.figures import Figures
from jitguard.backtest.intervals import estimate, measured_share
from jitguard.backtest.replay import Replayed
from jitguard.report.backtest.parts import sentences_on_other_rows
from jitguard.report.plain import as_json

FIXED = np.arange(400) % 5 == 0
NOISE = np.random.default_rng(0).random(400)
TRUTH = (FIXED + NOISE) / 2


def commit(n, score, rank, lines, size_rank):
    level = "high" if rank >= 95 else "elevated" if rank >= 80 else "low"
    return Replayed(f"{n:040x}", n, "", True, score, rank, level, lines, size_rank, lines, True)


def figures(scores, sizes):
    """Both from 0 to 1."""
    ranks = scores.argsort().argsort() * 100 // len(scores)
    lines = (sizes * 1000).astype(int)
    commits = [commit(n, scores[n], ranks[n], lines[n], sizes[n]) for n in range(len(scores))]
    return as_json(Figures(commits, FIXED).outcome())


def test_a_perfect_model_worked_by_hand():
    found = figures(TRUTH, NOISE)
    assert found["verdict"] == "better"
    high, elevated = found["levels"]["high"], found["levels"]["elevated"]
    assert (high["alarms"], high["model"]["caught"]) == (20, 20)
    assert high["model"]["recall"]["value"] == 0.25
    assert (elevated["alarms"], elevated["model"]["precision"]["value"]) == (80, 1)
    assert elevated["lines_added"]["caught"] == FIXED[NOISE.argsort()[-80:]].sum()
    auc = found["measures"]["auc"]
    assert auc["model"] == {"value": 1, "interval": [1, 1]}
    assert auc["lines_added"]["interval"][0] < 0.5 < auc["lines_added"]["interval"][1]
    assert found["measures"]["top_tenth"]["model"]["value"] == 0.5
    assert [each["observed"]["value"] for each in found["calibration"]] == [0] * 8 + [1] * 2


def test_size_can_win_and_size_itself_only_ties():
    assert figures(NOISE, TRUTH)["verdict"] == "worse"
    same = figures(NOISE, NOISE)
    assert same["verdict"] == "unclear"
    assert same["levels"]["high"]["difference"] == {"value": 0, "interval": [0, 0]}


def test_one_auc_leaves_out_the_commits_to_tests_alone():
    commits = [commit(n, TRUTH[n], 0, 10, 0.5) for n in range(400)]
    for n in range(1, 400, 5):  # a quarter of the clean ones
        commits[n] = commit(n, 1, 0, 0, 0)._replace(touches_product=False)
    found = as_json(Figures(commits, FIXED).outcome())["measures"]
    values = {
        name: (found[name]["model"]["value"], found[name]["lines_added"]["value"])
        for name in ("auc", "auc_without_tests")
    }
    assert values == {"auc": (0.75, 0.625), "auc_without_tests": (1, 0.5)}


def test_a_handful_of_wins_is_no_verdict():
    sizes = TRUTH.copy()
    sizes[[0, 80, 160, 240, 320]] = 0
    found = figures(TRUTH, sizes)
    assert found["levels"]["elevated"]["difference"]["interval"][0] > 0
    assert found["verdict"] == "unclear"


def test_a_model_without_alarms_still_gives_json():
    commits = [commit(n, 0.1, 0, 0, 0.5) for n in range(400)]
    found = json.loads(json.dumps(as_json(Figures(commits, FIXED).outcome()), allow_nan=False))
    assert found["verdict"] == "unclear"
    assert found["levels"]["high"]["model"]["precision"] == {"value": None, "interval": None}


def test_intervals_cover_the_truth_where_neighbours_share_their_fate():
    rng = np.random.default_rng(1)
    samples = ((rng.random(200) < 0.3).repeat(5) for _ in range(400))
    intervals = [estimate(np.mean, sample).with_interval().interval for sample in samples]
    assert np.mean([low <= 0.3 <= high for low, high in intervals]) == pytest.approx(0.95, abs=0.03)


def test_none_of_ten_leaves_doubt():
    found = measured_share(np.zeros(100, bool), np.arange(100) % 10 == 0)
    assert found.interval == pytest.approx([0, 0.2775], abs=1e-4)


def test_rows_that_differ_from_the_verdict_are_named():
    # Both raise the same alarms, and below those only the model knows anything.
    scores = np.where(NOISE > 0.7, 1 + NOISE, TRUTH)
    ranks = scores.argsort().argsort() // 4
    commits = [commit(n, scores[n], ranks[n], int(NOISE[n] * 1000), NOISE[n]) for n in range(400)]
    outcome = Figures(commits, FIXED).outcome()
    assert (outcome.verdict, outcome.other_verdicts["auc"]) == ("unclear", "better")
    [sentence] = sentences_on_other_rows(outcome)
    assert 'jitguard is clearly ahead in "AUC", ' in sentence and "top 10%" not in sentence
