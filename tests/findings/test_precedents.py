"""What all the rules that read earlier fixes promise."""

import shutil

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.selection import Request
from jitguard.budget import Budget
from jitguard.git.repository import Repository
from jitguard.settings import Settings
from tests.findings.shop import BUGGY, FIXED, SUBJECT, assessed, evidence, findings, with_fix
from tests.scoring import assessor_of


def test_the_answer_is_the_same_with_any_cache(repo, home):
    with_fix(repo)
    cold = findings(repo, {"shop.py": BUGGY})
    assert cold
    assert findings(repo, {}) == cold
    for entry in (home / "cache").glob("jitguard/*/fixes-*"):
        entry.write_bytes(entry.read_bytes()[:-9])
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
    entries = list((home / "cache").glob("jitguard/*/fixes-*"))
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
    pipeline = Pipeline(Repository(repo.path), Settings())
    selected = pipeline.select(Request())
    assessor = pipeline.assessor(selected)
    assessor.budget = Budget(0)
    [late] = assessor.report(selected.changes).changes
    assert (late.findings, late.unread) == ([], ["1 earlier fix of shop.py: no time to read"])
    assert evidence(repo, {}) == [("undoes-fix", [fix])]


def test_the_hook_shows_a_finding_without_a_message(repo):
    with_fix(repo)
    repo.stage({"shop.py": BUGGY})
    assert SUBJECT in repo.jitguard("hook", "pre-commit", env={"COLUMNS": "200"}).stdout


def test_install_reads_ahead(repo, home):
    with_fix(repo)
    assert repo.jitguard("install").returncode == 0
    assert list((home / "cache").glob("jitguard/*/fixes-*"))


def test_a_merge_that_is_resolved_against_a_fix(repo):
    repo.commit({"shop.py": BUGGY})
    repo.git("checkout", "-qb", "fix")
    fix = repo.commit({"shop.py": FIXED}, SUBJECT)
    repo.git("checkout", "-q", "main")
    ours = BUGGY.replace("print_label(", "make_label(")
    repo.commit({"shop.py": ours})
    assert repo.try_git("merge", "fix").returncode == 1
    assert evidence(repo, {"shop.py": ours}) == [("undoes-fix", [fix])]


def test_install_leaves_a_fix_where_the_hook_of_each_of_its_files_finds_it(repo):
    repo.commit({"a.py": BUGGY, "b.py": BUGGY})
    fix = repo.commit({"a.py": FIXED, "b.py": FIXED}, SUBJECT)
    repo.jitguard("install")
    for path in "a.py", "b.py":
        assessor = assessor_of(repo)
        commits = assessor.history.lineage.commits(path, assessor.history.ancestry(fix))
        earlier = assessor.fixes.before(path, commits, Budget(0))
        assert ([each.commit for each in earlier.fixes], earlier.late) == ([fix], 0)
