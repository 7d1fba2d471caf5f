"""What an open repository keeps between calls changes no answer."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import jitguard
import jitguard_models
from jitguard.store.folders import folder_of
from tests.histories import generate
from tests.scoring import logic


def afresh(repo, *revisions):
    shutil.rmtree(folder_of(repo.path / ".git"), ignore_errors=True)
    return jitguard.open(repo.path).score(*revisions)


def test_through_checkouts_and_settings(repo):
    commits, rng = generate(repo, seed=3, length=70), random.Random(3)
    settings = [{".jitguard.toml": 'fix-pattern = "feature"'}, {".mailmap": ""}, {}, {}]
    with jitguard.open(repo.path) as opened:
        for commit in [commits[20], *rng.sample(commits[55:], 3), commits[10]]:
            repo.git("checkout", "-q", commit)
            opened.score("HEAD")
            repo.write(settings.pop() if settings else {".jitguard.toml": None})
            assert opened.score("HEAD~2..") == afresh(repo, "HEAD~2..")


def test_when_a_shallow_clone_is_deepened(repo, tmp_path):
    for lines in range(55):
        repo.commit({"a.c": logic(lines % 5)})
    clone = repo.clone(tmp_path / "clone", "--depth", "3")
    with jitguard.open(clone.path) as opened:
        assert not opened.score("HEAD").complete
        clone.git("fetch", "-q", "--unshallow")
        report = opened.score("HEAD")
    assert (report.complete, report.ranked_among) == (True, 55)
    assert report == afresh(clone, "HEAD")


def test_when_the_model_is_replaced(repo):
    repo.commit({"a.c": logic(3), ".jitguard.toml": 'model = "own"'})
    with jitguard.open(repo.path) as opened:
        for name in ("default", "kamei"):
            bundled = Path(jitguard_models.__file__).parent / name
            shutil.copytree(bundled, repo.path / "own", dirs_exist_ok=True)
            [expected] = jitguard.open(repo.path, model=name).score("HEAD").changes
            assert opened.score("HEAD").changes[0].probability == pytest.approx(
                expected.probability
            )
        repo.write({"own/model.onnx": "damaged"})
        with pytest.raises(jitguard.JitguardError, match="cannot load the model"):
            opened.score("HEAD")


def test_threads_may_grow_one_index_while_others_read_it(repo):
    commits = generate(repo, seed=5, length=16)
    repo.git("checkout", "-q", commits[0])
    with jitguard.open(repo.path) as opened, ThreadPoolExecutor(4) as pool:
        opened.score("HEAD")
        reports = list(pool.map(opened.score, commits))
    whole = afresh(repo, *commits)
    assert [change for report in reports for change in report.changes] == whole.changes
