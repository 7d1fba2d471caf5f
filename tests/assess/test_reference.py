from jitguard.assess import reference
from jitguard.budget import Budget
from jitguard.features.metrics import Metrics
from tests.scoring import assessor_of


def sizes(repo, budget):
    assessor = assessor_of(repo)
    scores = assessor.reference.scores(assessor.predictor, assessor.reader, budget)
    return [Metrics(*metrics).nf for _, metrics in scores], assessor.reference.finished


def test_a_hook_leaves_a_giant_commit_to_commands_without_a_deadline(repo, monkeypatch):
    monkeypatch.setattr(reference, "GIANT", 2)
    repo.commit({"a.c": "1\n"})
    repo.commit(dict.fromkeys(["b.c", "c.c", "d.c"], "1\n"))
    assert sizes(repo, Budget(60)) == ([1], True)
    assert sizes(repo, Budget()) == ([3, 1], True)


def test_a_commit_that_used_up_one_hook_does_not_use_up_the_next(repo, monkeypatch):
    monkeypatch.setattr(reference, "PATIENCE", 0)
    repo.commit({"a.c": "1\n"})
    repo.commit({"b.c": "1\n", "c.c": "1\n"})
    assert sizes(repo, Budget(0)) == ([], False)
    assert sizes(repo, Budget(60)) == ([1], True)
    assert sizes(repo, Budget()) == ([2, 1], True)


def test_ranking_leaves_the_end_of_a_hooks_time_to_findings(repo):
    repo.commit({"a.c": "1\n"})
    assert sizes(repo, Budget(reference.SECONDS_FOR_FINDINGS)) == ([], False)
