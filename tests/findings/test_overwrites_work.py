"""Stale copies, and what only looks like one."""

import random

import pytest

from tests.findings.shop import BUGGY, FIXED, assessed, filler, findings

ROUNDED = FIXED.replace("math.floor(subtotal * rate)", "round(subtotal * rate, 2)")
STOCKED = ROUNDED.replace("    shelf.save()", "    audit(shelf, amount)\n    shelf.commit()")


@pytest.fixture
def lost(repo):
    """Newest first."""
    repo.commit({"shop.py": BUGGY, "other.py": filler(3)}, "Start a shop")
    steps = {FIXED: "Fix a crash without an address", ROUNDED: "Keep cents", STOCKED: "Audit"}
    return [repo.commit({"shop.py": code}, message) for code, message in steps.items()][::-1]


def overwritten(repo, files, message=None):
    found = findings(repo, files, message)
    return [finding.commits for finding in found if finding.rule == "overwrites-work"]


@pytest.mark.parametrize("seed", range(4))
def test_no_unrelated_edit_hides_a_stale_copy(repo, lost, seed):
    chance, lines = random.Random(seed), BUGGY.splitlines(keepends=True)
    lines.insert(chance.randrange(len(lines)), "    trace(clock.now())\n")
    others = {"other.py": chance.choice([None, filler(40)]), "new.py": filler(9, "chart")}
    assert overwritten(repo, {"shop.py": "".join(lines)} | others) == [lost]


def test_the_stale_code_may_move_to_another_file(repo, lost):
    assert overwritten(repo, {"shop.py": None, "other.py": filler(3) + BUGGY}) == [lost]


def test_moving_the_current_code_loses_nothing(repo, lost):
    assert overwritten(repo, {"shop.py": "import math\n", "other.py": filler(3) + STOCKED}) == []


def test_named_commits_are_meant(repo, lost):
    assert overwritten(repo, {"shop.py": BUGGY}, f"Drop {' '.join(lost)}") == []
    assert overwritten(repo, {"shop.py": BUGGY}, f"Drop {lost[2]}") == [lost[:2]]


@pytest.mark.parametrize(("author", "is_told"), [(None, False), ("Bo <bo@example.org>", True)])
def test_one_commit_counts_only_if_it_is_another_persons(repo, author, is_told):
    repo.commit({"shop.py": FIXED})
    commit = repo.commit({"shop.py": STOCKED}, author=author)
    stale = repo.commit({"shop.py": FIXED})
    found = repo.json("score", stale)["changes"][0]["findings"]
    assert [each["commits"] for each in found] == [[commit]] * is_told


def test_retiring_a_feature_is_no_stale_copy(repo):
    repo.commit({"shop.py": BUGGY})
    for feature in filler(2), filler(3).replace("rows]", "rows if row]"), filler(4):
        repo.commit({"shop.py": BUGGY + feature})
    assert overwritten(repo, {"shop.py": BUGGY}) == []


@pytest.mark.parametrize(("left", "is_told"), [(BUGGY, True), (None, False)])
def test_the_last_additions_count_unless_the_file_goes_too(repo, left, is_told):
    _, *added = (repo.commit({"shop.py": BUGGY + filler(count)}) for count in range(4))
    assert overwritten(repo, {"shop.py": left}) == [added[::-1]] * is_told


def test_a_lost_fix_is_read_once_and_still_gates(repo, lost):
    repo.stage({"shop.py": BUGGY})
    result = repo.jitguard("score", "--fail-on", "undoes-fix")
    assert result.returncode == 1 and "overwrites-work, undoes-fix" in result.stdout
    assert "removes the check" not in result.stdout
    rules = [each["rule"] for each in repo.json("score")["changes"][0]["findings"]]
    assert rules == ["overwrites-work", "undoes-fix"]


def test_a_clone_without_the_earlier_versions_says_so(repo, lost, tmp_path):
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    unread = assessed(clone, {"shop.py": BUGGY}).unread
    assert "earlier versions of its files: not in this clone" in unread
