import json

from click.testing import CliRunner

from jitguard_train.studies.findings import measuring, mining, stakes, stale
from jitguard_train.studies.findings.cases import Project
from jitguard_train.studies.findings.workshop import Workshop
from tests.findings.shop import BUGGY, FIXED, with_fix
from tests.repos import Repo


def test_the_study_mines_and_measures_a_lost_fix(tmp_path):
    repo = Repo.create(tmp_path / "clones" / "a+shop")
    fix = with_fix(repo)
    culprit = repo.commit({"shop.py": BUGGY}, "Simplify shipping")
    tip = repo.commit({"shop.py": FIXED}, f"Restore the check\n\nFixes: {culprit[:12]}")
    workshop = Workshop(Project("a/shop", tip, "Python", "test"), tmp_path / "clones", tmp_path)

    lost = mining.lost_fixes(workshop)
    assert [(case.commit, case.fixes, case.restored_by) for case in lost] == [(culprit, [fix], tip)]
    assert all(outcome.counts for outcome in measuring.lost_outcomes(workshop, lost))

    undone = mining.undone_fixes(workshop)
    assert [case.fix for case in undone] == [fix]
    found = {each.kind: each.counts for each in measuring.undone_outcomes(workshop, undone)}
    assert found["Undone"]
    assert found["Undone after a rename and a reformat"]
    assert not found["Only the rename and the reformat"]


def test_the_study_of_stakes_counts_the_fixes_that_are_named(tmp_path):
    repo = Repo.create(tmp_path / "a+shop")
    fix = with_fix(repo)
    culprit = repo.commit({"shop.py": BUGGY}, "Simplify shipping")
    innocent = repo.commit({"other.py": "count = 1\n"})
    cases = [{"repo": "a/shop", "commit": each, "fixes": [fix]} for each in (culprit, innocent)]
    (tmp_path / "cases").write_text("\n".join(map(json.dumps, cases)))
    lost = CliRunner().invoke(stakes.main, ["lost", str(tmp_path), str(tmp_path / "cases")])
    assert "| cases | All | 2 | 1 (50%) | 1 (50%) |" in lost.output
    ordinary = CliRunner().invoke(stakes.main, ["ordinary", str(tmp_path), "a/shop", "--count=2"])
    assert "| All | 2 | 50.0% | 0.0% |" in ordinary.output


def test_the_study_saves_a_stale_copy_and_finds_it(tmp_path):
    repo, code = Repo.create(tmp_path / "clones" / "a+shop"), ""
    for number in range(10):
        code += f"def price_{number}(cart):\n    total_{number} = cart.sum_of({number})\n"
        code += f"    return round(total_{number}, {number})\n\n\n"
        repo.commit({"shop.py": code}, f"Add price {number}")
    result = CliRunner().invoke(stale.main, [str(repo.path.parent), str(tmp_path), "a/shop"])
    assert "| Stale copies, with most of the lost commits named | 1 | 1 | 100.0% |" in result.output
    assert "| Ordinary commits | 0 | 10 | 0.0% |" in result.output
