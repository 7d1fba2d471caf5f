"""One answer, whatever the folder, the kind of clone, the attributes and the cache."""

import random
import shutil
from pathlib import Path

import pytest

import jitguard_models
from jitguard.git.missing import EXACT_RENAMES, sure_to_fail
from jitguard.git.process import Unreadable
from jitguard.git.repository import Repository
from tests.histories import generate
from tests.repos import Repo
from tests.scoring import logic

ATTRIBUTES = ["-diff", "binary", "linguist-generated", "linguist-vendored", "diff=cpp", "text"]


def scores(repo, folder=""):
    return Repo(repo.path / folder).json("score", "--all")


@pytest.mark.parametrize("seed", range(3))
def test_one_answer(repo, home, tmp_path, seed):
    rng = random.Random(seed)
    generate(repo, 500 + seed, length=110)
    before = scores(repo)  # the cache is now warm, from other attributes
    shutil.copytree(Path(jitguard_models.__file__).parent / "default", repo.path / "ours/model")
    repo.commit(
        {
            ".gitattributes": f"*.c {rng.choice(ATTRIBUTES)}\n",
            "src/.gitattributes": f"*.py {ATTRIBUTES[seed]}\n*.go {rng.choice(ATTRIBUTES)}\n",
            ".jitguard.toml": 'ignore = ["*.rs"]\nmodel = "./ours/model"\n',
            "app/main.c": logic(2),
        }
    )
    expected = scores(repo)
    assert expected["history"] == "complete"
    assert expected["changes"][1:] != before["changes"]
    shutil.rmtree(home / "cache")
    assert scores(repo, "app") == expected
    cone, bits = repo.clone(tmp_path / "cone"), repo.clone(tmp_path / "bits")
    cone.git("sparse-checkout", "init", "--cone")
    cone.git("sparse-checkout", "set", "app")
    bits.git("config", "core.sparseCheckout", "true")
    bits.write({".git/info/sparse-checkout": "/app/\n"})
    bits.git("read-tree", "-mu", "HEAD")
    assert not (bits.path / ".jitguard.toml").exists()
    others = [repo.clone(tmp_path / kind, f"--{kind}") for kind in ("bare", "no-checkout")]
    for clone in (cone, bits, *others):
        assert scores(clone) == expected, clone.path.name


@pytest.mark.parametrize("file", [".gitattributes", ".git/info/attributes"])
def test_renames_in_the_cache_do_not_outlive_the_attributes(repo, home, file):
    text = "".join(f"select {n};\r\n" for n in range(40))
    repo.commit({"a.sql": text})
    repo.commit({"a.sql": None, "b.sql": text.replace("\r", "")})
    repo.commit({"b.sql": "more\n"})
    scores(repo)
    repo.write({file: "*.sql -diff\n"})
    warm = scores(repo)
    shutil.rmtree(home / "cache")
    assert warm == scores(repo)
    assert warm["changes"][0]["metrics"]["la"] == 0


@pytest.mark.parametrize("kind", ["blob:none", "tree:0", "blob:limit=300"])
@pytest.mark.parametrize("options", [(), ("-p", "-U0"), (EXACT_RENAMES,)])
def test_foreseen_failures_are_those_that_git_has(repo, tmp_path, kind, options):
    generate(repo, 9, length=70)
    clone = repo.clone(tmp_path / "clone", f"--filter={kind}")
    repository, commits = Repository(clone.path), clone.git("rev-list", "HEAD").split()
    singly = [answer for commit in commits for answer in repository.diffs([commit], *options)]
    assert list(repository.diffs(commits, *options)) == singly
    failed = {commit for commit, diff in singly if diff is Unreadable.MISSING}
    assert sure_to_fail(repository, repository.diffs, commits, options) == failed


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_labels_are_refused_before_any_work(repo, tmp_path, kind):
    generate(repo, 9, length=70)
    result = repo.clone(tmp_path / "clone", f"--filter={kind}").jitguard("label")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "without --filter" in result.stderr
