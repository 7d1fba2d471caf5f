import math

import pytest

from jitguard.backtest.gates import gating
from jitguard.backtest.replay import Replayed
from jitguard.git.dates import DAY, YEAR
from jitguard.report.backtest.gates import advice

RULE = "watched-path"
END = 50 * YEAR


def history(fires):
    """A commit a day. Every second one is large, and half of the large ones are later fixed."""
    commits = []
    for n in range(600):
        lines, level = (1, "low") if n % 2 else (100, "high" if n % 20 == 0 else "elevated")
        time, rules = END - (599 - n) * DAY, (RULE,) if fires(n) else ()
        commits.append(Replayed(str(n), time, "", True, 0, 0, level, lines, 0, lines, True, rules))
    return commits, {str(n) for n in range(0, 600, 4)}


@pytest.mark.parametrize(
    ("fires", "later_fixed", "verdict"),
    [
        (lambda n: n % 4 == 0, 1, "better"),
        (lambda n: n % 2 == 0, 0.5, "unclear"),  # twice the usual share, but only through size
        (lambda n: n % 4 == 2, 0, "worse"),
        (lambda n: n % 100 == 0, 1, None),
    ],
)
def test_a_rule_is_judged_beside_commits_of_like_size(fires, later_fixed, verdict):
    found = gating(*history(fires), END, [RULE])
    rule = found.rules[RULE]
    assert (rule.later_fixed.value, rule.like_size, rule.verdict) == (later_fixed, 0.5, verdict)
    assert (f"bear out {RULE}" in advice(found)) == (verdict == "better")


def test_the_opening_sets_lines_added_beside_the_model():
    commits, culprits = history(lambda _: False)
    # The 30 largest are the first even ones, of which every second is later fixed.
    commits = [
        each._replace(size_rank=each.lines_added / (100 + n)) for n, each in enumerate(commits)
    ]
    assert (
        "100% of those were later fixed. Stopping as many by lines added alone gives 50%, "
        "and stopping at random gives 25%."
    ) in advice(gating(commits, culprits, END, []))


def test_a_rate_counts_months_with_commits_and_elevated_includes_high():
    commits, culprits = history(lambda _: False)
    high, elevated, *_ = gating(commits, culprits, END, []).gates
    assert high[:4] == ("fail-at", "high", 30, 30) and math.isnan(high.per_month_lately)
    assert (high.per_month, elevated[2:6]) == (1.5, (300, 150, 150, 15))
    commits[1] = commits[1]._replace(time=0)  # a wrong clock adds one month, not fifty years
    assert gating(commits, culprits, END, []).period.months == 21
