import pytest

import jitguard
from jitguard.hotspots.why import why_in
from jitguard.report.agent import on_what_to_keep
from tests.fixed_code import fixed_pool, module


def standing(repo, *place):
    return [(fix.commit, fix.lines) for fix in jitguard.open(repo.path).hotspots(*place).standing]


def test_a_fix_stands_until_its_lines_are_rewritten(repo):
    _, race, _, crash = fixed_pool(repo)
    assert standing(repo, "src/pool.py") == [(crash, [3]), (race, [8])]
    assert standing(repo, "src/pool.py", 8) == standing(repo, "src/pool.py:8") == [(race, [8])]
    assert standing(repo, "src/pool.py", 7) == []
    [holder] = jitguard.open(repo.path).hotspots("src/pool.py", 7).functions
    assert holder.function == "give"
    repo.commit({"src/pool.py": module(take=2, give=5)}, "Give more", day=2000)
    assert standing(repo, "src/pool.py") == [(crash, [3])]


def test_lines_are_traced_past_a_merge_a_move_a_rename_and_reformatting(repo):
    repo.commit({"a.py": module(take=0, give=0), "b.py": module(push=0, pull=0)})
    repo.git("switch", "-qc", "side")
    fix = repo.commit({"a.py": module(take=0, give=1)}, "Fix a race")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    moved = module(push=0, pull=0, give=1)
    repo.commit({"a.py": module(take=0), "b.py": moved})
    repo.commit({"b.py": None, "c.py": moved})
    repo.commit({"c.py": moved.replace(" + ", "+")}, "Fix a crash of the linter")
    assert standing(repo, "c.py") == [(fix, [13])]


@pytest.mark.parametrize("path", ["tests/test_a.py", "docs/a.py"])
def test_a_test_or_a_document_has_standing_fixes_but_is_no_hotspot(repo, path):
    repo.commit({path: module(take=0)})
    fix = repo.commit({path: module(take=0, give=0)}, "Fix a crash")
    assert standing(repo, path) == [(fix, [6, 7, 8])]
    assert jitguard.open(repo.path).hotspots(path).files == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_lines_are_numbered_as_they_are_on_disk(repo, line_end):
    _, race, _, crash = fixed_pool(repo)
    edited = "import os\nimport re\n" + module(take=2, give=1).replace("\n\n\n", "\n\n")
    repo.write({"src/pool.py": edited.replace("\n", line_end)})
    objects = repo.git("count-objects")
    assert standing(repo, "src/pool.py") == [(crash, [5]), (race, [9])]
    assert standing(repo, "src/pool.py", 9) == [(race, [9])]
    assert standing(repo, "src/pool.py", 8) == []
    found = jitguard.open(repo.path).hotspots("src/pool.py", 5)
    assert [(spot.function, spot.line) for spot in found.functions] == [("take", 3)]
    assert found.notes == []
    overview = jitguard.open(repo.path).hotspots("src")
    assert [(spot.function, spot.line) for spot in overview.functions] == [("take", 3), ("give", 7)]
    assert repo.git("count-objects") == objects


def test_a_line_that_is_not_committed_is_said_to_be_new(repo):
    _, race, _, _ = fixed_pool(repo)
    repo.write({"src/pool.py": module(take=7, give=1, keep=0)})
    assert standing(repo, "src/pool.py") == [(race, [8])]
    for line, holders in (3, ["take"]), (13, []):
        found = jitguard.open(repo.path).hotspots("src/pool.py", line)
        assert found.standing == [] and [spot.function for spot in found.functions] == holders
        assert found.notes == [f"line {line} is new: it was added or changed since the last commit"]
    repo.write({"src/pool.py": ""})
    found = jitguard.open(repo.path).hotspots("src/pool.py")
    assert found.standing == found.functions == []


@pytest.mark.parametrize(
    "on_disk", [None, b"\0", module(take=2, give=1).replace("    ", "\t").rstrip()]
)
def test_heads_numbers_hold_for_a_file_that_is_gone_binary_or_only_respaced(repo, on_disk):
    _, race, _, crash = fixed_pool(repo)
    repo.write({"src/pool.py": on_disk})
    assert standing(repo, "src/pool.py") == [(crash, [3]), (race, [8])]


def test_a_function_or_a_range_gets_its_own_fixes_with_why_and_tests(repo):
    _, _, _, crash = fixed_pool(repo)
    files = {"src/pool.py": module(take=2, give=3), "tests/test_pool.py": "def test_race(): pass\n"}
    race = repo.commit(files, "Fix a race\n\nRaise it. Otherwise two threads\nshare a slot.")
    assert standing(repo, "src/pool.py:take") == standing(repo, "src/pool.py:1-7") == [(crash, [3])]
    found = jitguard.open(repo.path).hotspots("src/pool.py", function="give")
    assert (found.function, found.line, found.end) == ("give", 6, 8)
    [fix] = found.standing
    assert (fix.commit, fix.why) == (race, "Otherwise two threads share a slot.")
    assert fix.tests == ["tests/test_pool.py::test_race"]
    assert fix.commands == ["pytest tests/test_pool.py::test_race"]


def test_a_tracker_may_name_a_merge_of_commits_that_say_nothing(repo, tmp_path):
    repo.commit({"a.py": module(take=0, give=0)})
    repo.commit({"a.py": module(take=1, give=0)}, "Fix a leak")
    repo.git("switch", "-qc", "side")
    repo.commit({"a.py": module(take=1, give=1)}, "Give more")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
    merge = repo.git("rev-parse", "HEAD")
    (tmp_path / "fixes.txt").write_text(f"{merge}\n")
    found = jitguard.open(repo.path).hotspots("a.py", fixes=tmp_path / "fixes.txt")
    assert [(fix.commit, fix.lines) for fix in found.standing] == [(merge, [8])]


def test_an_agent_is_told_every_fix(repo):
    limits = {f"take{number}": 0 for number in range(12)}
    repo.commit({"a.py": module(**limits)})
    for name in limits:
        limits[name] = 1
        repo.commit({"a.py": module(**limits)}, f"Fix a crash in {name}")
    answer = on_what_to_keep(jitguard.open(repo.path).hotspots("a.py", 1, end=60))
    assert "".join(answer).count("Fix a crash") == 12


def test_a_bad_part_of_a_file_is_named(repo):
    twice = "class A:\n    def run(): pass\nclass B:\n    def run(): pass\n    def run(): pass\n"
    repo.commit({"a.py": twice, "b.cpp": "int Pool::take() {\n  return 1;\n}\n"})
    opened = jitguard.open(repo.path)
    assert opened.hotspots("b.cpp:Pool::take").function == "Pool::take"
    for place, cause in [
        ("a.py:run", "defines 'run' 3 times: name one of A.run, 4-4, 5-5$"),
        ("a.py:B.run", "defines 'B.run' twice: name one of 4-4, 5-5$"),
        ("a.py:zzz", "no function 'zzz'; name one, a line, or lines"),
        ("a.py:2-9", "no line 9: it has 5 lines"),
        ("a.py:4-2", "end before they start: write 2-4"),
    ]:
        with pytest.raises(jitguard.JitguardError, match=cause):
            opened.hotspots(place)


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("", None),
        ("Fixes #12\n\nSigned-off-by: Ada B. C. <ada@example.org>", None),
        ("* Fix a crash\n\n* Add a test for it", None),
        ("* Add a test for it\n* Lock, because two may write", "Lock, because two may write"),
        ("    it would fail in code\n\nThe lock was not held. Take it.", "The lock was not held."),
    ],
)
def test_why_is_prose_of_the_body(body, why):
    assert why_in(f"Fix a crash\n\n{body}", "Fix a crash") == why
