"""What all the rules that read earlier fixes promise."""

import math
import shutil

import pytest

from jitguard.budget import Budget
from jitguard.findings.checker import Checker
from jitguard.history.fixes import Fixes
from tests.findings.shop import BUGGY, FIXED, SUBJECT, assessed, evidence, findings, with_fix
from tests.repos import START
from tests.scoring import pipeline_of


def test_the_answer_is_the_same_with_any_cache(repo, home):
    with_fix(repo)
    cold = findings(repo, {"shop.py": BUGGY})
    assert cold
    assert findings(repo, {}) == cold
    for entry in (home / "cache").glob("jitguard/*/*.sqlite"):
        entry.write_bytes(entry.read_bytes()[:-9000])
    assert findings(repo, {}) == cold
    shutil.rmtree(home / "cache")
    assert findings(repo, {}) == cold


def test_a_fix_on_another_branch_does_not_count(repo):
    fix = with_fix(repo)
    assert evidence(repo, {"shop.py": BUGGY}) == [("undoes-fix", [fix])]
    repo.git("checkout", "-qfb", "other", "HEAD~")
    repo.commit({"shop.py": FIXED}, "Require an address")
    assert findings(repo, {"shop.py": BUGGY}) == []


def test_the_setting_says_what_a_fix_is(repo):
    repo.commit({"shop.py": BUGGY})
    fix = repo.commit({"shop.py": FIXED, "post.py": "x = 1\n"}, "SHOP-7 Require an address")
    assert findings(repo, {"shop.py": BUGGY}) == []
    assert evidence(repo, {".jitguard.toml": 'fix-pattern = "SHOP-"\n'}) == [("undoes-fix", [fix])]


def test_the_cache_holds_none_of_the_code(repo, home):
    with_fix(repo)
    assert findings(repo, {"shop.py": BUGGY})
    entries = list((home / "cache").glob("jitguard/*/*.sqlite"))
    assert entries
    assert not any(b"address" in entry.read_bytes() for entry in entries)


def test_a_clone_without_the_fix_says_so(repo, tmp_path):
    with_fix(repo)
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")
    assessment = assessed(clone, {"shop.py": BUGGY + "\n"})
    assert assessment.findings == []
    assert assessment.unread == ["1 earlier fix of shop.py: not in this clone"]


def test_what_there_is_no_time_for_is_named_and_read_next_time(repo):
    fix = with_fix(repo)
    repo.stage({"shop.py": BUGGY})
    pipeline = pipeline_of(repo)
    checker = Checker(pipeline.reader, pipeline.history([fix]), Budget(0))
    late = checker.check(checker.inquiry(pipeline.reader.staged()))
    assert late.findings == []
    assert "1 earlier fix of shop.py: no time to read" in [each.what for each in late.unchecked]
    assert evidence(repo, {}) == [("undoes-fix", [fix])]


def test_the_hook_shows_a_finding_without_a_message(repo):
    with_fix(repo)
    repo.stage({"shop.py": BUGGY})
    assert SUBJECT in repo.jitguard("hook", "pre-commit", env={"COLUMNS": "200"}).stdout


def test_a_merge_that_is_resolved_against_a_fix(repo):
    repo.commit({"shop.py": BUGGY})
    repo.git("checkout", "-qb", "fix")
    fix = repo.commit({"shop.py": FIXED}, SUBJECT)
    repo.git("checkout", "-q", "main")
    ours = BUGGY.replace("print_label(", "make_label(")
    repo.commit({"shop.py": ours})
    assert repo.try_git("merge", "fix").returncode == 1
    assert evidence(repo, {"shop.py": ours}) == [("overwrites-work", [fix]), ("undoes-fix", [fix])]


def earlier_fixes(repo, path, seconds=math.inf):
    pipeline = pipeline_of(repo)
    history = pipeline.history(pipeline.repository.tips)
    bounds = history.ancestry(pipeline.repository.head)
    fixes = Fixes(pipeline.repository, pipeline.settings, history)
    return fixes.before(path, history.lineage.commits(path, bounds), bounds, Budget(seconds))


def test_install_leaves_a_fix_where_the_hook_of_each_of_its_files_finds_it(repo):
    repo.commit({"a.py": BUGGY, "b.py": BUGGY})
    fix = repo.commit({"a.py": FIXED, "b.py": FIXED}, SUBJECT)
    repo.jitguard("install")
    for path in "a.py", "b.py":
        earlier = earlier_fixes(repo, path, seconds=0)
        assert ([each.commit for each in earlier.fixes], earlier.late) == ([fix], 0)


def test_install_reads_every_fix_of_a_long_history(repo):
    """Long enough for it to use more than one process."""
    stream = "".join(
        f"commit refs/heads/main\ncommitter A <a@example.org> {START + number} +0000\n"
        f"data 11\nFix a crash\nM 100644 inline limit.c\ndata 18\nint limit = {number:4};\n\n"
        for number in range(1000, 4100)
    )
    repo.git("fast-import", "--quiet", input=stream)
    repo.git("reset", "-q", "--hard")
    assert repo.jitguard("install").returncode == 0
    earlier = earlier_fixes(repo, "limit.c", seconds=0)
    assert (len(earlier.fixes), earlier.late) == (3100, 0)


@pytest.mark.parametrize(("with_test", "is_found"), [(True, True), (False, False)])
def test_a_guard_with_a_test_counts_whatever_its_message(repo, with_test, is_found):
    repo.commit({"shop.py": BUGGY})
    test = {"tests/test_shop.py": "def test_no_address():\n    assert not ship(None)\n"}
    guard = repo.commit({"shop.py": FIXED, **(test if with_test else {})}, "Require an address")
    assert evidence(repo, {"shop.py": BUGGY}) == ([("undoes-fix", [guard])] if is_found else [])


@pytest.mark.parametrize(
    ("message", "is_security"),
    [
        ("Merge commit from fork", True),
        ("Fix a crash\n\nThis is CVE-2024-12345.", True),
        ("Fix a path traversal", True),
        ("Fix the name of SecurityManager's source", False),
    ],
)
def test_a_fix_knows_its_functions_and_whether_it_is_for_security(repo, message, is_security):
    repo.commit({"shop.py": BUGGY})
    repo.commit({"shop.py": FIXED}, message)
    [fix] = earlier_fixes(repo, "shop.py").fixes
    assert (fix.is_security, fix.functions) == (is_security, {"shop.py": ["ship"]})


def test_a_fix_knows_the_tests_that_it_added_or_extended(repo):
    old = "class TestShip:\n    def test_label(self):\n        assert ship(PARCEL)\n"
    untouched = "\n\ndef test_total():\n    assert total([], 0) == 0\n"
    more = "        assert PARCEL.sent\n\n    def test_no_address(self):\n        ship(None)\n"
    repo.commit({"shop.py": BUGGY, "tests/test_shop.py": old + untouched})
    repo.commit({"shop.py": FIXED, "tests/test_shop.py": old + more + untouched}, SUBJECT)
    [fix] = earlier_fixes(repo, "shop.py").fixes
    for _ in "worked out", "stored":
        assert fix.tests == [
            ("tests/test_shop.py", ("TestShip", "test_label"), False),
            ("tests/test_shop.py", ("TestShip", "test_no_address"), True),
        ]
