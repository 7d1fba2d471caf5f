from hypothesis import given
from hypothesis import strategies as st

from jitguard.assess.levels import Ranking
from jitguard.model.folder import Norms
from jitguard.settings import LEVELS

chances = st.floats(0.001, 0.999)


def test_ranks_count_strictly_lower_scores():
    ranking = Ranking([number / 100 for number in range(100)], Norms([0.5], None, 0))
    scores = (0, 0.79, 0.8, 0.945, 2)
    assert list(map(ranking.percentile, scores)) == [0, 79, 80, 95, 100]
    assert list(map(ranking.level, scores)) == ["low", "low", "elevated", "high", "high"]


def test_a_short_history_takes_the_models_scores_and_rate():
    short, long = (Ranking([0.9] * count, Norms([0.1, 0.2], 0.15, 0)) for count in (49, 50))
    assert (short.percentile(0.15), short.scale.usual) == (50, 0.15)
    assert (long.percentile(0.15), long.scale.usual) == (0, 0.9)


def test_changes_without_logic_do_not_make_a_history_long():
    norms = Norms([0.1, 0.2], 0.15, without_logic=0.001)
    assert [Ranking([0.001] * 250 + [0.1] * count, norms).size for count in (49, 50)] == [0, 300]


def test_the_first_logic_after_docs_alone_passes_the_gate(repo):
    for number in range(55):
        repo.commit({"notes.md": f"Note {number}\n"})
    repo.commit({"pay.py": "def f(a):\n    if a:\n        return g(a)\n    return 0\n"})
    document = repo.json("score", "HEAD", "--fail-at", "elevated")
    assert (document["ranked_among"], document["changes"][0]["level"]) == (0, "low")


@given(st.lists(chances, min_size=40, max_size=80), chances, chances)
def test_the_level_never_contradicts_the_chance(scores, first, second):
    ranking = Ranking(scores, Norms([0.01, 0.1, 0.3], 0.1, 0))
    usual, lower, higher = ranking.scale.usual, min(first, second), max(first, second)
    assert LEVELS.index(ranking.level(lower)) <= LEVELS.index(ranking.level(higher))
    if ranking.level(first) == "low":
        assert first <= 2 * usual
    else:
        assert first > usual
    assert usual <= ranking.scale.elevated_above <= ranking.scale.high_above
