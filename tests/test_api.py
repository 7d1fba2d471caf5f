import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import jitguard
from tests.histories import quiet_start
from tests.repos import Repo, run
from tests.scoring import logic

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
WATCHER = """
import gc, os, signal, sys, threading, time, warnings
import jitguard, numpy, onnxruntime

def state():
    return (dict(os.environ), os.getcwd(), sys.getswitchinterval(), gc.get_threshold(),
            gc.isenabled(), gc.get_freeze_count(), signal.getsignal(signal.SIGINT),
            sys.stdout.encoding, sys.stdout.errors, list(sys.path), len(os.listdir("/dev/fd")))

jitguard.open(sys.argv[1]).score("HEAD")  # libraries keep what they set up once
for thread in threading.enumerate()[1:]:
    thread.join()
before = state()
with jitguard.open(sys.argv[1]) as repo:
    repo.score(everything=True), repo.explain("HEAD")
    try:
        repo.score("HEAD", "nope")
    except jitguard.JitguardError:
        pass
for thread in threading.enumerate()[1:]:
    thread.join()
assert state() == before and before[2:4] == (0.005, gc.get_threshold())
assert "OPENBLAS_NUM_THREADS" not in os.environ
try:
    sys.exit(f"a child is left: {os.waitpid(-1, os.WNOHANG)}")
except ChildProcessError:
    pass
"""


@pytest.fixture
def busy(repo):
    quiet_start(repo)
    for lines in (1, 5, 40):
        repo.commit({"src/pool.c": logic(lines)}, f"Grow to {lines}", author="Bo <bo@x.org>")
    return repo


def test_the_examples_in_the_docs_run(busy):
    busy.commit({"src/pool.c": logic(90)}, "Grow again")
    code = "".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL))
    result = run([sys.executable, "-c", code], busy.path)
    assert (result.returncode, result.stderr) == (0, "")
    for words in ("high Grow again", "unknown revision", "a second look", "is known to Bo"):
        assert words in result.stdout


def test_it_gives_the_commands_answers(busy):
    report = jitguard.open(busy.path / "src").score("HEAD~3..HEAD")
    found = [(c.commit, c.probability, c.level, c.metrics._asdict()) for c in report.changes]
    names = ("commit", "probability", "level", "metrics")
    assert found == [tuple(map(c.get, names)) for c in busy.json("score", "HEAD~3..")["changes"]]


@pytest.mark.posix
@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_it_prints_nothing_and_leaves_nothing_behind(busy, tmp_path, monkeypatch, options):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    clone, scratch = busy.clone(tmp_path / "clone", *options), tmp_path / "scratch"
    scratch.mkdir()
    result = run([sys.executable, "-c", WATCHER, clone.path], tmp_path, {"TMPDIR": str(scratch)})
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert not list(scratch.glob("jitguard*"))


def test_it_follows_head_the_index_and_the_settings(busy):
    with jitguard.open(busy.path) as repo:
        assert repo.score().changes == []
        busy.stage({"a.c": logic(3), "b.c": logic(1)})
        assert repo.score().changes[0].metrics.nf == 2
        busy.write({".jitguard.toml": 'ignore = ["b.c"]'})
        assert repo.score().changes[0].metrics.nf == 1
        busy.write({".jitguard.toml": 'model = "kamei"', ".gitattributes": "a.c -diff"})
        assert (repo.score().model, repo.score().changes[0].metrics.la) == ("kamei", 3)
        commit = busy.commit({})
        assert repo.score("HEAD").changes[0].commit == commit
        busy.git("checkout", "-q", "HEAD~2")
        assert repo.explain("HEAD").assessment.subject == "Grow to 5"


def test_it_follows_the_tests_and_the_setting_that_names_them(repo):
    def names():
        return [test.id for test in opened.tests().tests]

    checks = "from pool import take\n\n\ndef test_{}():\n    assert take()\n"
    repo.commit({"pool.py": "def take():\n    return 1\n", "checks.py": checks.format("old")})
    repo.write({"pool.py": "def take():\n    return 2\n"})
    with jitguard.open(repo.path) as opened:
        assert names() == []
        repo.write({".jitguard.toml": 'tests = ["checks.py"]'})
        assert names() == ["checks.py::test_old"]
        repo.write({"checks.py": checks.format("new")})
        assert names() == ["checks.py::test_new"]


def test_threads_may_share_it(busy):
    with jitguard.open(busy.path) as repo, ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(repo.score, ["HEAD~3..HEAD"] * 4))
        assert reports == [repo.score("HEAD~3..HEAD")] * 4


def test_it_is_bound_to_its_path(busy, tmp_path, monkeypatch):
    other = Repo.create(tmp_path / "other")
    monkeypatch.chdir(busy.path)
    repo = jitguard.open()
    monkeypatch.chdir(other.path)
    monkeypatch.setitem(os.environ, "GIT_DIR", str(other.path / ".git"))
    assert repo.score("HEAD").changes[0].subject == "Grow to 40"


def test_each_mistake_is_named(busy, tmp_path):
    with jitguard.open(busy.path) as repo:
        for call, cause in [
            (lambda: jitguard.open(tmp_path), "not a git repository"),
            (lambda: jitguard.open(tmp_path / "absent"), "absent"),
            (repo.explain, "nothing is staged"),
            (lambda: repo.score("HEAD", squash=True), "takes a range"),
            (lambda: jitguard.open(busy.path, model="absent").score("HEAD"), "no model"),
        ]:
            with pytest.raises(jitguard.JitguardError, match=cause):
                call()
    with pytest.raises(jitguard.JitguardError, match="closed"):
        repo.score()
