import io
import json
import random
import time

import pytest

import jitguard
from jitguard.assess.selection import Request
from jitguard.budget import Budget
from jitguard.report.advice import Advice
from jitguard.report.score.formats import write
from jitguard.settings import Settings

BO = "Bo <bo@example.org>"
BROKEN = """def lookup(root, path):
    full = os.path.realpath(os.path.join(root, path))
    if os.path.commonprefix([full, root]) != root:
        return None
    return full
"""
FIXED = BROKEN.replace("commonprefix", "commonpath")
SIMPLER = """def lookup(root, path):
    candidate = os.path.realpath(os.path.join(root, path))
    return candidate if candidate.startswith(root) else None
"""
OTHER = "def size(path):\n    return os.stat(path).st_size\n\n\n"
TEST = "def test_siblings():\n    assert lookup('/a', '../ab') is None\n"
SUBJECT = "Fix reading from sibling folders"


@pytest.fixture
def fix(repo):
    repo.commit({"files.py": OTHER + BROKEN, "sizes.py": OTHER}, "Start")
    return repo.commit({"files.py": OTHER + FIXED, "tests/test_files.py": TEST}, SUBJECT)


def staged(repo, files, **options):
    repo.stage(files)
    return jitguard.open(repo.path).score(**options)


def stakes(repo, files, **options):
    return staged(repo, files, **options).changes[0].at_stake


def advice(report, **settings):
    stream = io.StringIO()
    Advice(report, Settings(**settings), still_reading=False).write(stream)
    return stream.getvalue()


def test_an_editor_is_not_told_of_low_risk_beside_a_stake(repo, fix):
    repo.stage({"files.py": OTHER + SIMPLER})
    lines = repo.jitguard("explain", "--format", "line").stdout
    assert fix[:7] in lines and "note: look here first" in lines and "low risk" not in lines


def test_a_rewrite_names_the_fix_its_function_and_its_test(repo, fix):
    report = staged(repo, {"files.py": OTHER + SIMPLER})
    message = f'rewrites the line that {fix[:7]} wrote in lookup: "{SUBJECT}" (2020-09-15)'
    command = "pytest tests/test_files.py::test_siblings"
    assert advice(report).startswith(f"jitguard: {message}\n          run: {command}\n")
    assert "no finding" not in advice(report) and "low risk" not in advice(report)
    assert advice(report, show_at="high") == ""

    repo.commit({}, "Simplify")
    assert repo.json("score", "HEAD")["changes"][0]["at_stake"] == [
        {
            "commit": fix,
            "subject": SUBJECT,
            "date": "2020-09-15",
            "is_security": False,
            "path": "files.py",
            "line": 6,
            "function": "lookup",
            "tests": ["tests/test_files.py::test_siblings"],
        }
    ]
    opened = jitguard.open(repo.path)
    assert opened.explain("HEAD").assessment.at_stake == report.changes[0].at_stake
    for output in "table", "markdown", "line", "csv":
        write(opened.score("HEAD"), output, False, stream := io.StringIO())
        assert fix[:7] in stream.getvalue() and (output == "csv" or command in stream.getvalue())
    [run] = json.loads(repo.jitguard("score", "HEAD", "--format", "sarif").stdout)["runs"]
    [result] = [each for each in run["results"] if each["ruleId"] == "at-stake"]
    assert (result["level"], result["properties"]["evidence"]) == ("note", [fix])


def test_it_follows_a_small_edit_a_reformat_a_move_and_a_renamed_test_file(repo, fix):
    edited = FIXED.replace("!= root", "!= str(root)")
    repo.commit({"files.py": OTHER + edited})
    wrapped = edited.replace("([full, root])", "(\n        [full, root],\n    )")
    repo.commit({"files.py": OTHER + wrapped})
    repo.commit({"files.py": OTHER, "sizes.py": OTHER + wrapped})
    repo.commit({"tests/test_files.py": None, "tests/test_sizes.py": TEST})
    [standing] = jitguard.open(repo.path).hotspots("sizes.py:lookup").standing
    [stake] = stakes(repo, {"sizes.py": OTHER + SIMPLER})
    assert stake.commit == standing.commit == fix
    assert stake.tests == standing.tests == ["tests/test_sizes.py::test_siblings"]


def test_an_edit_that_keeps_the_fixs_code_puts_nothing_at_stake(repo, fix):
    for files in [
        {"files.py": OTHER + FIXED.replace("!= root", "!= str(root)")},
        {"files.py": OTHER + FIXED.replace("([full, root])", "(\n        [full, root],\n    )")},
        {"files.py": OTHER + FIXED.replace("return full", "return Path(full)")},
        {"files.py": FIXED + "\n\n" + OTHER},
        {"files.py": OTHER, "sizes.py": OTHER + FIXED},
    ]:
        assert stakes(repo, files) == []


def test_no_unrelated_edit_changes_what_is_at_stake(repo, fix):
    chance = random.Random(0)
    others = [OTHER, "LIMIT = os.path.sep\n\n\n", "def root(full):\n    return [full]\n\n\n", "\n"]
    for _ in range(8):
        above, below, beside = ("".join(chance.choices(others, k=3)) for _ in range(3))
        files = {"files.py": f"{above}{SIMPLER}\n\n{below}", "sizes.py": beside}
        assert [(each.commit, each.function) for each in stakes(repo, files)] == [(fix, "lookup")]


def test_a_subject_and_a_tests_path_stay_text(repo):
    repo.commit({"files.py": BROKEN})
    repo.commit({"files.py": FIXED, "tests/test_$(id) x.py": TEST}, "Fix a crash \x1b[2J")
    shown = advice(staged(repo, {"files.py": SIMPLER}))
    assert "\x1b" not in shown and "pytest 'tests/test_$(id) x.py::test_siblings'" in shown


def test_a_look_alike_function_is_not_the_fixs(repo, fix):
    twin = FIXED.replace("lookup", "find").replace("full", "whole")
    repo.commit({"files.py": twin + OTHER + FIXED})
    assert stakes(repo, {"files.py": SIMPLER.replace("lookup", "find") + OTHER + FIXED}) == []


def test_a_fix_that_a_finding_or_the_message_names_is_not_told(repo, fix):
    [undone] = staged(repo, {"files.py": OTHER + BROKEN}).changes
    assert fix in undone.findings[0].commits and undone.at_stake == []
    assert stakes(repo, {"files.py": OTHER + SIMPLER}, message=f"Simplify {fix[:7]}") == []


def test_a_test_that_is_gone_is_not_named(repo, fix):
    repo.commit({"tests/test_files.py": None})
    [stake] = stakes(repo, {"files.py": OTHER + SIMPLER})
    assert stake.tests == stake.commands == []


@pytest.mark.parametrize(
    ("start_by", "fix_by", "days", "is_told"),
    [(BO, None, 1, False), (BO, None, 20, True), (BO, BO, 1, True), (None, None, 1, True)],
)
def test_only_the_authors_own_recent_run_is_left_out(repo, start_by, fix_by, days, is_told):
    repo.commit({"files.py": BROKEN}, "Start", start_by)
    repo.commit({"files.py": FIXED}, SUBJECT, fix_by)
    commit = repo.commit({"files.py": SIMPLER}, "Simplify", day=repo.day + days)
    assert bool(jitguard.open(repo.path).score(commit).changes[0].at_stake) == is_told


def test_security_comes_first_then_what_no_test_guards_and_a_hook_shows_three(repo):
    subjects = {"a": SUBJECT, "b": "Fix a crash", "c": "Fix a path traversal", "d": "Fix a leak"}
    repo.commit({f"{name}.py": BROKEN for name in subjects})
    for name, subject in subjects.items():
        tests = {} if name == "b" else {f"tests/test_{name}.py": TEST}
        repo.commit({f"{name}.py": FIXED} | tests, subject)
    report = staged(repo, {f"{name}.py": SIMPLER for name in subjects})
    at_stake = report.changes[0].at_stake
    assert [stake.path for stake in at_stake[:2]] == ["c.py", "b.py"] and len(at_stake) == 4
    assert advice(report).count("rewrites") == 3 and "read: git show " in advice(report)
    assert "and 1 more fix: jitguard score HEAD\n" in advice(report)

    commit = repo.commit({}, "Simplify")
    pushed = advice(jitguard.open(repo.path).score(commit))
    assert f"and 1 more fix: jitguard score {commit[:7]}\n" in pushed


def test_a_file_that_is_written_anew_under_another_name_loses_its_fix(repo, fix):
    anew = "def find(folder, name):\n    return Path(folder, name).resolve()\n"
    [stake] = stakes(repo, {"files.py": None, "finder.py": anew})
    assert (stake.commit, stake.path, stake.line, stake.function) == (fix, "files.py", 1, "lookup")
    assert stake.message.startswith("removes the line")
    assert stakes(repo, {"finder.py": None, "sizes.py": 9 * OTHER + FIXED}) == []


def test_a_hook_that_has_no_time_for_the_stakes_says_so(repo, fix, monkeypatch):
    warm = staged(repo, {"files.py": OTHER + SIMPLER})
    with jitguard.open(repo.path).pipeline(Budget(60)) as pipeline:
        selected = pipeline.select(Request())
        report = pipeline.assessor(selected).report(selected.changes)
        monkeypatch.setattr("jitguard.budget.monotonic", lambda: time.monotonic() + 60)
        late = report.read_whole()
    assert late.changes[0].at_stake == [] and "no time" not in advice(warm)
    assert "some fixes that may be at stake: no time to look" in advice(late, show_at="high")


@pytest.mark.parametrize(
    ("branch", "fix_by", "is_told"), [("main", None, True), ("x", None, False), ("x", BO, True)]
)
def test_a_hook_leaves_out_the_users_own_unmerged_fix(repo, branch, fix_by, is_told):
    repo.commit({"files.py": BROKEN}, "Start")
    repo.git("checkout", "-qB", branch)
    repo.commit({"files.py": FIXED}, SUBJECT, fix_by)
    repo.stage({"files.py": SIMPLER})
    now = {"GIT_AUTHOR_DATE": repo.git("log", "-1", "--format=%aI")}
    assert (SUBJECT in repo.jitguard("hook", "pre-commit", env=now).stdout) == is_told
