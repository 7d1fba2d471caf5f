"""A gate keeps its verdict, and says what it could not check."""

import pytest

from jitguard.assess import pipeline
from jitguard.hooks import advise
from jitguard.settings import Options
from tests.findings import shop

GATE = {".jitguard.toml": 'fail-on = ["undoes-fix"]\nshow-at = "high"'}


@pytest.fixture
def run_hook(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(advise, "start_imports", lambda: None)
    monkeypatch.setattr(advise, "TIME_LIMIT", 180)
    monkeypatch.setattr(advise, "MOST_COMMITS", 1)

    def run(since=None):
        if since:
            monkeypatch.setenv("PRE_COMMIT_FROM_REF", since)
            monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
        return advise.advise("pre-commit", Options()), "".join(capsys.readouterr())

    return run


def test_it_says_so_when_history_took_too_long(repo, run_hook, monkeypatch):
    shop.with_fix(repo, others=GATE)
    repo.stage({"shop.py": shop.BUGGY})
    monkeypatch.setattr(pipeline, "SECONDS_TO_RANK", 180)
    status, printed = run_hook()
    assert (status, "no answer for fail-on = undoes-fix" in printed) == (0, True)


def test_it_names_an_older_commit_that_could_not_be_read(repo, run_hook):
    start = shop.with_fix(repo, others=GATE)
    older = repo.commit({"wide.py": "limit = 1\n".encode("utf-16")})
    repo.commit({"README.md": "Words\n"})
    status, printed = run_hook(start)
    assert (status, f"{older[:7]}: Left out the lines of wide.py" in printed) == (0, True)


def test_it_reads_no_further_once_it_has_its_verdict(repo, run_hook):
    start = shop.with_fix(repo, others=GATE)
    repo.commit({"README.md": "Words\n"})
    repo.commit({"shop.py": shop.BUGGY})
    status, printed = run_hook(start)
    assert (status, "only the newest 1 " in printed) == (1, True)
