import re

import pytest

import jitguard
from tests.histories import quiet_start
from tests.repos import Repo
from tests.scoring import logic


def snapshot(repo):
    return {path: path.read_bytes() for path in (repo.path / ".git").rglob("*") if path.is_file()}


@pytest.mark.parametrize("has_commit", [True, False])
def test_the_worktree_gets_its_commits_answer_and_git_is_not_touched(repo, monkeypatch, has_commit):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "1700000000 +0000")
    if has_commit:
        files = {"edit.c": logic(2), "gone.c": logic(3, "g"), "old.c": logic(9, "o"), "x": "1\n"}
        repo.commit(files)
        repo.stage({"staged.c": logic(1, "s"), "edit.c": logic(7)})
        repo.write({"gone.c": None, "old.c": None, "x": None, "x/now.c": logic(1, "x")})
    repo.write(
        {"edit.c": logic(4), "src/é new.c": logic(9, "o"), ".gitignore": "*.o\n", "a.o": "x"}
    )
    before = snapshot(repo)
    [ahead] = Repo(repo.path / "src").json("score", "--worktree", "-m", "Change")["changes"]
    assert "worktree" in repo.jitguard("explain", "--worktree").stdout
    assert snapshot(repo) == before
    repo.git("add", "-A")
    assert repo.json("score", "-m", "Change")["changes"] == [ahead]


@pytest.fixture
def monorepo(repo):
    repo.commit({"shop/a.c": logic(1), "blog/a.c": logic(1, "b")}, "Start")
    repo.git("tag", "v1")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"shop/a.c": logic(2)}, "Step 1")
    repo.commit({"shop/b.c": logic(3, "c")}, "Step 2")
    repo.git("checkout", "-q", "main")
    repo.commit({"blog/a.c": logic(5, "b")}, "Blog")
    repo.git("merge", "-q", "-m", "Merge topic", "topic")
    return repo


def subjects(repo, *args):
    output = repo.jitguard("score", "--format", "csv", *args).stdout
    return re.findall(r'"(?:low|elevated|high)","([^"]*)"', output)


def test_first_parent_gives_a_merge_for_its_branch(monorepo):
    merge, blog = jitguard.open(monorepo.path).score("v1..HEAD", first_parent=True).changes
    assert (merge.subject, merge.metrics.nf, merge.metrics.la) == ("Merge topic", 2, 6)
    assert blog.subject == "Blog"
    assert subjects(monorepo, "--all", "--first-parent") == ["Merge topic", "Blog", "Start"]


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("Merge pull request #12 from ada/topic\n\nFix a crash\n\nDetails", "Fix a crash (#12)"),
        ("Merge pull request #12 from ada/topic", "Merge pull request #12 from ada/topic"),
    ],
)
def test_first_parent_names_a_pull_request_by_its_title(monorepo, message, subject):
    monorepo.git("commit", "-q", "--amend", "-m", message)
    [merge] = jitguard.open(monorepo.path).score("HEAD", first_parent=True).changes
    assert (merge.subject, merge.metrics.fix) == (subject, "Fix" in message)


def test_paths_keep_the_changes_that_touch_them(monorepo):
    assert subjects(monorepo, "v1..HEAD", "--", "shop") == ["Step 2", "Step 1"]
    assert subjects(monorepo, "v1..", "--first-parent", "--", "shop/") == ["Merge topic"]
    assert subjects(Repo(monorepo.path / "blog"), "--all", "--", "a.c") == ["Blog", "Start"]
    monorepo.stage({"shop/a.c": None})
    assert len(subjects(monorepo, "--", "shop/a.c")) == 1
    assert "no change here touches blog" in monorepo.jitguard("score", "--", "blog").stderr
    whole, narrowed = (jitguard.open(monorepo.path).score("v1", paths=p) for p in ([], "shop"))
    assert whole == narrowed


def test_the_line_format(repo):
    quiet_start(repo)
    repo.write({"my\npool.c": logic(40), ".jitguard.toml": 'watch = ["*.c"]'})
    lines = repo.jitguard("score", "--worktree", "--format", "line").stdout.splitlines()
    assert lines[0] == r"my\npool.c:1: warning: adds a watched file [watched-path]"
    assert lines[1] == r"my\npool.c:1: warning: high risk"
