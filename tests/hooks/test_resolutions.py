"""Rebases, and merges that git finishes by itself, through the installed hooks."""

import re

import pytest

from tests.repos import GIT

BASE = "def total(items):\n    result = sum(items) / len(items)\n    return result\n"
GUARDED = BASE.replace("\n", "\n    if not items:\n        return 0\n", 1)
TYPED = BASE.replace("(items):", "(items: list):")


@pytest.fixture
def fix(repo, monkeypatch):
    """On `trunk`. It conflicts with `topic`, which is checked out."""
    monkeypatch.setenv("COLUMNS", "300")
    repo.commit({"a.py": BASE}, "Add total")
    repo.git("branch", "-M", "trunk")
    commit = repo.commit({"a.py": GUARDED}, "Fix crash on empty list")
    repo.git("checkout", "-qb", "topic", "HEAD^")
    repo.commit({"a.py": TYPED, "b.py": "size = 1\n"}, "Add a type")
    assert repo.jitguard("install").returncode == 0
    return commit


def follow(repo, advice, output):
    repo.try_git(*re.search(f"{advice}: git (.*)", output)[1].split())
    return (repo.path / "a.py").read_text()


def test_taking_one_side_in_a_rebase_is_told_with_two_ways_back(repo, fix):
    assert repo.try_git("rebase", "trunk").returncode
    repo.stage({"a.py": TYPED})
    output = repo.try_git("rebase", "--continue", env={"GIT_EDITOR": "true"}).stderr
    assert output.count("Fix crash on empty list") == 1 and "risk" not in output
    assert "if not items" in follow(repo, "lost work back", output)
    repo.git("cherry-pick", "--abort")
    assert follow(repo, "start over", output) == TYPED
    assert repo.git("rev-list", "--count", "HEAD") == "2"


@pytest.mark.parametrize(
    ("command", "lost"),
    [
        ("merge --no-edit -X ours trunk", "Fix crash"),
        ("pull --rebase -X theirs . trunk", "Fix crash"),
        ("rebase -X ours trunk", "Add a type"),
    ],
)
def test_a_strategy_that_drops_a_side_is_told(repo, fix, command, lost):
    result = repo.try_git(*command.split())
    assert result.returncode == 0 and f'"{lost}' in result.stderr
    assert follow(repo, "start over", result.stderr) == TYPED


LIMITS = "def limits(pool):\n" + "".join(f"    pool.limit_{n} = {{}}\n" for n in range(6))


@pytest.mark.parametrize("command", ["merge --no-edit -X ours main", "rebase -X theirs main"])
@pytest.mark.parametrize("show_at", ["low", "high"])
def test_a_strategy_that_drops_a_part_of_a_fix_puts_it_at_stake(repo, command, show_at):
    repo.commit({"a.py": LIMITS.format(*range(6)), ".jitguard.toml": f'show-at = "{show_at}"'})
    repo.git("checkout", "-qb", "fixed")
    fixed = LIMITS.format("first(pool)", 1, 2, "other(pool)", "last(pool)", "least(pool)")
    fix = repo.commit({"a.py": fixed}, "Fix the limits", author="Bo <bo@example.org>")
    repo.git("branch", "-f", "main")
    repo.git("checkout", "-qb", "topic", "HEAD^")
    repo.commit({"a.py": LIMITS.format("SMALL", 1, 2, 3, 4, 5)}, "Name a limit")
    repo.jitguard("install")
    result = repo.try_git(*command.split(), check=True)
    assert (f"1 of the 4 lines that {fix[:7]} wrote" in result.stderr) == (show_at == "low")
    if command.startswith("merge"):
        [merge] = repo.json("score", "HEAD")["changes"]
        assert (merge["findings"], [each["commit"] for each in merge["at_stake"]]) == ([], [fix])


def test_a_gate_stops_a_merge_unless_it_is_skipped(repo, fix):
    repo.write({".jitguard.toml": 'fail-on = ["overwrites-work"]\n'})
    merge = ("merge", "--no-edit", "-X", "ours", "trunk")
    assert "stopped by fail-on = overwrites-work" in repo.try_git(*merge).stderr
    repo.git("merge", "--abort")
    assert "jitguard" not in repo.try_git(*merge, env={"SKIP": "jitguard"}, check=True).stderr


def test_a_sound_resolution_is_silent(repo, fix):
    assert repo.try_git("rebase", "trunk").returncode
    repo.stage({"a.py": GUARDED.replace("(items):", "(items: list):")})
    result = repo.try_git("rebase", "--continue", env={"GIT_EDITOR": "true"}, check=True)
    assert "jitguard" not in result.stderr


@pytest.mark.parametrize("command", ["rebase trunk", "merge --no-edit trunk"])
def test_a_clean_one_is_silent_and_reads_no_history(repo, fix, command):
    repo.git("reset", "--hard", "HEAD^")
    repo.commit({"c.py": "size = 2\n"})
    output = repo.try_git(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "jitguard.hooks" in output and "numpy" not in output and "jitguard:" not in output


def test_another_tools_hook_stays_and_fails_nothing(repo):
    hooks, theirs = repo.path / ".git" / "hooks", "#!/bin/sh\necho theirs\n"
    repo.write({".git/hooks/post-rewrite": theirs})
    result = repo.jitguard("install")
    assert result.returncode == 0 and "hook post-rewrite" in result.stderr
    assert (hooks / "pre-merge-commit").exists()
    repo.jitguard("uninstall")
    assert not (hooks / "pre-merge-commit").exists()
    assert (hooks / "post-rewrite").read_text() == theirs


@pytest.mark.parametrize("kept_below", [False, True])
def test_a_commit_that_a_rebase_drops_as_empty_is_told(repo, fix, kept_below):
    if not kept_below and GIT > (2, 54):
        pytest.skip("this git runs no hook after a rebase that makes no commit")
    repo.git("reset", "--hard", "HEAD^")
    if kept_below:
        repo.commit({"b.py": "size = 1\n"}, "Add a size")
    repo.commit({"a.py": TYPED}, "Add a type")
    output = repo.try_git("rebase", "-X", "ours", "trunk", check=True).stderr
    assert "Add a type" not in repo.git("log")
    assert "discards 1 commit" in output and '"Add a type"' in output
    assert "items: list" in follow(repo, "lost work back", output)


def test_a_commit_that_the_other_branch_has_in_full_is_dropped_in_silence(repo, fix):
    repo.git("reset", "--hard", "HEAD^")
    repo.commit({"b.py": "size = 1\n"}, "Add a size")
    repo.git("checkout", "-q", "trunk")
    repo.commit({"b.py": "size = 1\n", "c.py": "depth = 2\n"}, "Add both")
    assert "discards" not in repo.try_git("rebase", "trunk", "topic", check=True).stderr


@pytest.mark.parametrize(("side", "lost"), [("ours", "Add a type"), ("theirs", "Fix crash")])
def test_a_squash_that_drops_a_side_stops_at_the_gate(repo, fix, side, lost):
    repo.git("checkout", "-q", "trunk")
    repo.git("merge", "--squash", "-X", side, "topic")
    repo.write({".jitguard.toml": 'fail-on = ["overwrites-work"]\n'})
    result = repo.try_git("commit", "-m", "Take topic in")
    assert result.returncode and result.stderr.count(f'"{lost}') == 1
    repo.stage({"a.py": GUARDED.replace("(items):", "(items: list):")})
    repo.try_git("commit", "-m", "Take topic in", check=True)


def test_a_squash_that_was_given_up_is_no_part_of_a_later_merge(repo, fix):
    repo.git("checkout", "-qb", "other", f"{fix}^")
    repo.commit({"c.py": "size = 2\n"})
    repo.git("checkout", "-qb", "third", f"{fix}^")
    repo.commit({"c.py": "size = 3\n"})
    repo.git("merge", "--squash", "trunk")
    repo.git("restore", "--staged", "--worktree", ".")
    assert repo.try_git("merge", "other").returncode
    repo.stage({"c.py": "size = 5\n"})
    assert "Fix crash" not in repo.try_git("commit", "-m", "Merge", check=True).stderr


def test_nor_of_a_later_commit(repo, fix):
    repo.git("checkout", "-qb", "other", f"{fix}^")
    repo.git("merge", "--squash", "trunk")
    repo.git("restore", "--staged", "--worktree", ".")
    repo.stage({"c.py": "size = 5\n"})
    assert "Fix crash" not in repo.try_git("commit", "-m", "Add a size", check=True).stderr


def test_reworking_a_commit_in_a_rebase_is_silent(repo, fix):
    editor = {"GIT_SEQUENCE_EDITOR": "sed -i.old s/^pick/edit/"}
    repo.try_git("rebase", "-i", "HEAD^", env=editor, check=True)
    repo.stage({"a.py": BASE})
    repo.git("commit", "-qn", "--amend", "--no-edit")
    assert "discards" not in repo.try_git("rebase", "--continue", check=True).stderr
