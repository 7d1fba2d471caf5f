"""Stored assessments: nothing is worked out twice, and no answer changes."""

import os
import pickle
import shutil

import pytest

import jitguard
from jitguard.assess.result import Assessment
from jitguard.model.prediction import Predictor
from jitguard.store.folders import folder_of
from tests.findings.shop import BUGGY, with_fix
from tests.histories import generate, quiet_start
from tests.scoring import logic


@pytest.fixture
def predicted(monkeypatch):
    """The commits that the model is asked about."""
    commits, predict = [], Predictor.predict
    monkeypatch.setattr(
        Predictor, "predict", lambda *args: commits.append(args[1].commit) or predict(*args)
    )
    return commits


def score(repo, *revisions, **options):
    return jitguard.open(repo.path).score(*revisions, everything=not revisions, **options)


def afresh(repo, *revisions, **options):
    shutil.rmtree(folder_of(repo.path / ".git"))
    return score(repo, *revisions, **options)


@pytest.mark.parametrize("first_parent", [False, True])
def test_a_second_score_works_nothing_out(repo, predicted, first_parent):
    quiet_start(repo)
    repo.git("checkout", "-qb", "side")
    repo.commit({"side.c": logic(3)})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    with_fix(repo)
    repo.commit({"shop.py": BUGGY})
    repo.commit({"large.c": logic(60)})
    first = score(repo, first_parent=first_parent)
    assert any(c.places for c in first.changes) and any(c.findings for c in first.changes)
    predicted.clear()
    assert (score(repo, first_parent=first_parent), predicted) == (first, [])


def test_ranks_levels_and_reasons_follow_head(repo):
    quiet_start(repo)
    commit = repo.commit({"a.c": logic(2)})
    [early] = score(repo, commit).changes
    for number in range(20):
        repo.commit({f"b{number}.c": logic(30 + number)})
    [late] = score(repo, commit).changes
    assert (early.level, late.level) == ("high", "low")
    assert [late] == afresh(repo, commit).changes
    repo.git("checkout", "-q", commit)
    assert [early] == score(repo, commit).changes


@pytest.mark.parametrize(
    "files",
    [
        {".jitguard.toml": 'watch = ["a.py"]'},
        {".jitguard.toml": 'model = "kamei"'},
        {".mailmap": ""},
        {"src/x/.gitattributes": "*.go linguist-generated"},
        {".git/info/attributes": "*.c -diff"},
    ],
)
def test_they_follow_the_settings(repo, files):
    generate(repo, seed=3, length=40)
    before = score(repo)
    repo.write(files)
    assert before.changes != score(repo).changes == afresh(repo).changes


def test_what_lacked_an_object_is_not_kept(repo):
    with_fix(repo)
    blob = repo.git("rev-parse", "HEAD:shop.py")
    repo.commit({"shop.py": BUGGY})
    path = repo.path / ".git" / "objects" / blob[:2] / blob[2:]
    path.rename(repo.path / "aside")
    assert score(repo).skipped
    (repo.path / "aside").rename(path)
    report = score(repo)
    assert report.changes[0].findings and report == afresh(repo)


def test_a_planted_pickle_runs_nothing(repo, monkeypatch):
    repo.commit({"a.c": logic(2)})
    trap = repo.path / "sprung"
    with monkeypatch.context() as patch:
        patch.setattr(Assessment, "__reduce__", lambda _: (os.mkdir, (str(trap),)))
        expected = score(repo)
        assert b"mkdir" in pickle.dumps(expected.changes[0])
    assert score(repo) == expected and not trap.exists()
