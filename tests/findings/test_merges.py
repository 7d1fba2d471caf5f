"""A conflict that is resolved wrongly loses a fix, and no other diff shows it."""

import pytest

from tests.findings.shop import evidence

POOL = """int release(struct pool *pool, struct slot *slot) {{
    trace("release", slot);
{guard}    {free}(pool, slot);
    pool->used -= 1;
    return 0;
}}
"""
GUARD = "    if (slot->is_free)\n        return -EINVAL;\n"


def pool(guard="", free="give_back"):
    return {"pool.c": POOL.format(guard=guard, free=free)}


@pytest.fixture(params=["ours", "theirs"])
def conflict(request, repo, tmp_path):
    """A merge in progress, and the fix, which is on either side."""
    repo.commit(pool() | {".jitguard.toml": 'fail-on = ["undoes-fix"]'})
    repo.git("checkout", "-qb", "fixed")
    fix = repo.commit(pool(GUARD), "Fix a double free")
    repo.git("checkout", "-q", "main")
    repo.commit(pool(free="recycle"), "Recycle slots")
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.git("push", "-q", "origin", "main", "fixed")
    repo.jitguard("install", "--hook", "both")
    ours, theirs = ("fixed", "main") if request.param == "ours" else ("main", "fixed")
    repo.git("checkout", "-qb", "both", ours)
    assert repo.try_git("merge", theirs).returncode == 1
    return fix


def test_a_lost_fix_stops_the_commit_and_the_push(repo, conflict):
    repo.stage(pool(free="recycle"))
    objects = repo.git("count-objects")
    findings = repo.json("score", "--fail-on", "watched-path")["changes"][0]["findings"]
    found = {finding["rule"]: finding["commits"] for finding in findings}
    assert found == {"overwrites-work": [conflict], "undoes-fix": [conflict]}
    assert repo.git("count-objects") == objects
    committing = repo.try_git("commit", "-qm", "Merge")
    repo.git("commit", "-qnm", "Merge")
    for result in (committing, repo.try_git("push", "-q", "origin", "both")):
        assert result.returncode == 1
        assert f'{conflict[:7]} added: "Fix a double free"' in result.stderr


def test_a_right_resolution_passes(repo, conflict):
    repo.stage(pool(GUARD, "recycle"))
    for command in (["commit", "-qm", "Merge"], ["push", "-q", "origin", "both"]):
        result = repo.try_git(*command)
        assert (result.returncode, result.stderr.count("\n")) == (0, 1)
        assert "no finding in how it was resolved" in result.stderr


def test_no_merge_driver_is_started(repo, conflict):
    repo.stage(pool(GUARD, "recycle") | {".gitattributes": "* merge=trap\n"})
    repo.git("config", "merge.trap.driver", f"touch {repo.path / 'sprung'}")
    assert repo.json("score")["changes"][0]["findings"] == []
    repo.write({".git/info/attributes": "* merge=trap\n"})
    assert "undoes-fix" in repo.json("score")["changes"][0]["checked"]
    assert not (repo.path / "sprung").exists()


@pytest.mark.parametrize("length", [1, 12])
def test_taking_one_side_drops_no_guard_unseen(repo, length):
    repo.commit(pool())
    repo.git("checkout", "-qb", "fixed")
    fix = repo.commit(pool(GUARD), "Fix a double free")
    repo.git("checkout", "-q", "main")
    steps = "".join(f"step_{n}();\n    " for n in range(length))
    repo.commit(pool(free=f"{steps}give_back"), "Prepare slots")
    assert repo.try_git("merge", "fixed").returncode == 1
    assert ("undoes-fix", [fix]) in evidence(repo, pool(free=f"{steps}give_back"))
