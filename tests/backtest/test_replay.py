import pytest

from jitguard.assess import levels, reference
from jitguard.assess.pipeline import Pipeline
from jitguard.assess.selection import Selection
from jitguard.backtest import replay
from jitguard.backtest.labelling import STEPS, label_here
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.git.revisions import list_commits
from jitguard.settings import Settings
from jitguard.workers import in_worker
from tests.buggy_history import plant
from tests.findings.shop import BUGGY, FIXED, with_fix
from tests.scoring import assessor_of, logic


def test_each_commit_ranks_as_it_would_have_in_the_hook(repo, monkeypatch):
    monkeypatch.setattr(reference, "SIZE", 6)
    monkeypatch.setattr(replay, "SIZE", 6)
    monkeypatch.setattr(levels, "FEWEST", 3)
    repo.commit({"a.c": logic(1)})
    repo.git("branch", "side")
    for n in range(18):  # two branches take turns, and one merges the other now and then
        repo.git("checkout", "-q", "side" if n % 2 else "main")
        repo.commit({f"f{n}.c": logic(1 + n * 7 % 10, f"f{n}")})
        if n in (9, 17):
            repo.git("merge", "-m", "Merge", "main")
    assessor = assessor_of(repo)
    repository = assessor.reader.repository
    commits = list_commits(
        repository, [repository.head], "--no-merges", "--date-order", "--reverse"
    )
    replayed = list(replay.replay(assessor, commits))
    assert len(replayed) == 19
    for ours in replayed:
        then = Pipeline(Repository(repo.path, head=f"{ours.commit}^"), Settings())
        [said] = then.score(Selection(then.reader.commits([ours.commit]), 1)).changes
        assert (ours.probability, ours.percentile, ours.level) == (
            said.probability,
            said.percentile,
            said.level,
        )


def test_the_baseline_counts_the_products_lines_and_ranks_among_earlier_commits(repo):
    changes = [{"a.c": 5}, {"b.c": 2, "notes.md": 99}, {"c.c": 3, "tests/c.c": 9}]
    changes += [{"d.md": 9}, {"tests/e.c": 9}]
    commits = [repo.commit({p: f"{p}\n" * lines for p, lines in c.items()}) for c in changes]
    assessor = assessor_of(repo)
    replayed = replay.replay(assessor, commits)
    assert [(e.lines_added, e.size_rank, e.touches_source) for e in replayed] == [
        (5, 1, True),
        (2, 1 / 2, True),
        (3, 2 / 3, True),
        (0, 1 / 4, False),
        (0, 1 / 5, True),
    ]


def test_a_message_silences_a_finding_as_it_does_in_score(repo):
    with_fix(repo)
    repo.commit({"shop.py": BUGGY}, "Tidy up")
    again = repo.commit({"shop.py": FIXED}, "Fix the crash again")
    first = repo.git("rev-parse", "HEAD~2")
    repo.commit({"shop.py": BUGGY}, f"Drop the check\n\nThis undoes {first} and {again}.")
    commits = repo.git("rev-list", "--reverse", "HEAD").split()
    replayed = [commit.rules for commit in replay.replay(assessor_of(repo), commits)]
    scored = repo.json("score", *commits)["changes"]
    assert replayed == [tuple(each["rule"] for each in change["findings"]) for change in scored]
    assert (replayed[2], replayed[4]) == (("undoes-fix",), ())


def test_progress_labels_and_errors_come_from_the_second_process(repo, monkeypatch):
    planted = plant(repo, 3)
    monkeypatch.chdir(repo.path)
    with in_worker(label_here, Settings(), list(planted.culprit_of)) as labelled:
        *steps, traced = labelled
    assert 3 <= len(steps) <= STEPS and not any(steps)
    assert {fix.commit: fix.inducing for fix in traced} == {
        fix: [culprit] for fix, culprit in planted.culprit_of.items()
    }
    wrong = in_worker(label_here, Settings(), ["1" * 40])
    with wrong as traced, pytest.raises(JitguardError, match="bad obj"):
        list(traced)
