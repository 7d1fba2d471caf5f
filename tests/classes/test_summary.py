import pytest

from jitguard.classes.history import Step
from jitguard.classes.metrics import NAMES
from jitguard.classes.peers import Peers
from jitguard.classes.revisions import ClassEdit, Revision, Tally
from jitguard.classes.summary import summary

NO_EDIT = ClassEdit(*[0] * len(ClassEdit._fields))
ONE_CHANGED = Tally(0, 1, 0)
PEERS = Peers({"WMC": range(100), "NOL": range(20)})


def words(edit=None, tally=ONE_CHANGED, peers=PEERS, **series):
    rows = [dict(zip(series, values, strict=True)) for values in zip(*series.values(), strict=True)]
    edit = NO_EDIT._replace(**edit or {"methods_changed": 1})
    steps = [
        Step(Revision(1, 2, [row.get(n, 0) for n in NAMES], edit, tally), 0, False) for row in rows
    ]
    return summary(steps, peers)


def test_metrics_that_move_together_are_said_once():
    assert words(NM=[12, 20, 31], WMC=[20, 40, 60], TLOC=[90, 200, 300], NOL=[19, 19, 19]) == (
        "1 method changed; grew from 12 to 31 methods in 3 revisions; "
        "more coupled than 95% of classes"
    )


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        ({"NM": [10, 12], "WMC": [12, 40]}, "; complexity rose from 12 to 40 in 2 revisions"),
        ({"NM": [9, 1]}, "; shrank from 9 to 1 method in 2 revisions"),
        ({"NM": [2, 9], "NOL": [1, 5]}, " in 2 revisions, and dependencies rose from 1 to 5"),
        ({"NM": [100, 103], "Mi": [1, 2]}, "1 method changed"),
        ({"WMC": [83]}, "changed; more complex than 80% of classes"),
    ],
)
def test_only_what_stands_out_is_said(series, expected):
    assert words(**series).endswith(expected)


def test_a_module_has_functions():
    assert words({"is_new": 1, "is_module": 1}, Tally(3, 0, 0), NM=[3]) == "new, with 3 functions"


def test_too_few_classes_are_no_comparison():
    assert words(peers=Peers({"WMC": [1, 2, 3]}), WMC=[99]) == "1 method changed"
