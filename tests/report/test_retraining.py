import io
import math

import pytest

from jitguard.backtest.intervals import Measured
from jitguard.report.retraining import HeldOutCommits, Retraining, TrainingCommits, write_retraining


@pytest.mark.parametrize(
    ("top_tenth", "ending"),
    [
        (0.306, 'What got worse: "Bugs in the top 10%" fell from 0.323 to 0.306.'),
        (0.3229, "The new one leads beyond noise."),  # the table shows no difference
        (math.nan, "The new one leads beyond noise."),
    ],
)
def test_a_model_with_a_higher_auc_is_told_with_what_got_worse(top_tenth, ending):
    old = {"auc": 0.7, "top_tenth": 0.323, "auc_within_size": 0.6}
    new = old | {"auc": 0.75, "top_tenth": top_tenth}
    result = Retraining(
        "default",
        TrainingCommits(900, "2020-01-01"),
        HeldOutCommits(300, 60, "2020-01-02"),
        {"new": new, "old": old, "lines_added": old},
        Measured(0.05, (0.01, 0.09)),
        better=True,
    )
    write_retraining(result, stream := io.StringIO())
    assert " ".join(stream.getvalue().split()).endswith(ending)
