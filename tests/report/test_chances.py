import pytest
from hypothesis import given
from hypothesis import strategies as st

from jitguard.assess.levels import Scale
from jitguard.report.score.chances import rounded, verdict_of
from tests.reports import change, finding, report


@pytest.mark.parametrize(
    ("scale", "probabilities", "figures"),
    [
        (Scale(0.1, 0.141, 0.3), [0.004, 0.139, 0.142, 0.25], ["<1%", "14%", "15%", "25%"]),
        (Scale(0.1, 0.138, 0.3), [0.137, 0.139], ["13%", "14%"]),
        (Scale(0.02, 0.0212, 0.0268), [0.0211, 0.0213, 0.0269], ["2.1%", "2.2%", "2.7%"]),
        (Scale(None, 0.627, 0.817), [0.626, 0.628], ["0.62", "0.63"]),
    ],
)
def test_no_two_levels_share_a_figure(scale, probabilities, figures):
    assert [rounded(each, scale) for each in probabilities] == figures


@given(st.lists(st.floats(0.01, 0.99), min_size=3, max_size=3))
def test_a_figure_is_never_more_than_one_per_cent_off(numbers):
    probability, *bounds = numbers
    figure = rounded(probability, Scale(0.01, *sorted(bounds)))
    assert abs(float(figure.strip("<%")) - 100 * probability) <= 1.001


@pytest.mark.parametrize(
    ("scale", "sentence"),
    [
        (Scale(0.1, 0.141, 0.398), "usually 10%; elevated from 15%, and high from 40%."),
        (Scale(0.138, 0.138, 0.138), "usually 13%; high from 14%."),
    ],
)
def test_the_verdict_gives_the_first_figure_of_each_level(scale, sentence):
    assert list(verdict_of(report([], scale=scale), change()))[-1] == f"Here it is {sentence}"


def test_beside_a_finding_a_low_change_gets_its_rank_and_no_all_clear():
    low = change(level="low", percentile=12, findings=[finding("a")])
    assert next(verdict_of(report([]), low)).startswith("Risk rank 12 of 100: riskier than 12%")
