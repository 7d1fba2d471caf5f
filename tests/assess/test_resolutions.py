"""A merge's resolution outside the hooks."""

import json

import pytest

import jitguard
from tests.findings.test_merges import GUARD, conflict, pool  # noqa: F401


def test_the_gate_of_a_range_sees_a_fix_that_a_merge_lost(repo, conflict):  # noqa: F811
    repo.stage(pool(free="recycle"))
    repo.git("commit", "-qnm", "Merge")
    result = repo.jitguard("score", "HEAD^..HEAD", "--format", "json")
    merge, _ = json.loads(result.stdout)["changes"]
    assert (result.returncode, merge["findings"][0]["commits"]) == (1, [conflict])


def test_a_clean_merge_gets_no_row_under_the_gate(repo):
    repo.commit({"a.c": "1\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit({"b.c": "1\n"})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    assert repo.json("score", "HEAD", "--fail-on", "undoes-fix")["changes"] == []


@pytest.mark.parametrize("command", ["merge", "cherry-pick"])
def test_a_file_that_is_still_in_conflict_is_named_as_not_assessed(repo, command):
    repo.commit(pool())
    repo.git("checkout", "-qb", "side")
    repo.commit(pool(free="recycle"))
    repo.git("checkout", "-q", "main")
    repo.commit(pool(free="dispose"))
    assert repo.try_git(command, "side").returncode == 1
    [change] = repo.json("score")["changes"]
    assert change["unread"] == ["the lines of pool.c: a conflict is not resolved yet"]
    assert "Not assessed" in repo.jitguard("explain").stdout


def test_score_and_explain_check_a_resolution_unasked(repo):
    repo.commit(pool())
    repo.git("branch", "side")
    fix = repo.commit(pool(GUARD), "Fix a double free")
    repo.git("checkout", "-q", "side")
    repo.commit({"b.c": "1\n"})
    repo.git("merge", "-q", "-s", "ours", "-m", "Merge", "main")
    with jitguard.open(repo.path) as opened:
        for change in (*opened.score("HEAD").changes, opened.explain("HEAD").assessment):
            found = {finding.rule: finding.commits for finding in change.findings}
            assert found == {"overwrites-work": [fix], "undoes-fix": [fix]}


def test_a_branch_keeps_the_finding_of_its_merge_until_that_is_mended(repo):
    repo.commit(pool())
    repo.git("checkout", "-qb", "side")
    fix = repo.commit(pool(GUARD), "Fix a double free")
    repo.git("checkout", "-q", "main")
    repo.commit(pool(free="recycle"))
    repo.git("checkout", "-q", "side")
    repo.try_git("merge", "main")
    repo.commit(pool(free="recycle"), "Merge")
    repo.commit({"b.c": "1\n"})
    with jitguard.open(repo.path) as opened:
        [branch] = opened.score("main..side", squash=True, paths="pool.c").changes
        found = {finding.rule: finding.commits for finding in branch.findings}
        assert found == {"overwrites-work": [fix], "undoes-fix": [fix]}
        repo.commit(pool(GUARD, "recycle"))
        assert opened.score("main..side", squash=True).changes[0].is_clear


def test_a_clean_octopus_passes(repo):
    repo.commit({"a.c": "1\n"})
    for name in "bcd":
        repo.git("checkout", "-qb", name, "main")
        repo.commit({f"{name}.c": "1\n"})
    repo.git("merge", "-q", "-m", "Octopus", "b", "c")
    result = repo.json("score", "HEAD", "--fail-on", "undoes-fix")
    assert [skip["reason"] for skip in result["skipped"]] == ["merge"]
