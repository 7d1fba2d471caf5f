import csv
import io

import pytest

from tests.fixed_code import fixed_pool, module
from tests.repos import jitguard

FORMATS = "table", "json", "csv", "markdown", "line"


def output(repo, *args):
    result = repo.jitguard("hotspots", *args)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_overview_in_each_format(repo):
    leak, race, _, crash = fixed_pool(repo)
    table = output(repo, "--top", "1")
    assert table.startswith("4 fixes changed 2 files in the two years to 2020-09-18.\n")
    assert f"    3          3  new      src/pool.py\n       {crash[:7]}  2020-09-18  Fix" in table
    assert "take\n       src/pool.py:1\n       and 2 more" in table and "queue" not in table
    assert output(repo, "--top", "1", "--format", "line").splitlines() == [
        "src/pool.py:1: note: this file had 3 fixes in two years, 3 in the last (new)",
        "src/pool.py:1: note: take had 2 fixes in two years, 2 in the last (new)",
    ]
    assert f"| `take` in `src/pool.py:1` | 2 | 2 | new | {crash[:7]} `Fix a crash`" in output(
        repo, "--format", "markdown"
    )
    rows = list(csv.DictReader(io.StringIO(output(repo, "--format", "csv"))))
    assert [row["function"] for row in rows] == ["", "", "take", "give", "push"]
    assert rows[0]["commits"].split() == [crash, race, leak]
    document = repo.json("hotspots", "src")
    assert [fix["commit"] for fix in document["files"][0]["fixes"]] == [crash, race, leak]
    assert (document["path"], document["standing"]) == ("src", None)


def test_a_file_in_each_format(repo):
    _, race, _, crash = fixed_pool(repo)
    assert f"{race[:7]}  2020-09-16  Fix a race\n         line 8\n" in output(repo, "src/pool.py")
    assert output(repo, "src/pool.py", "--format", "line").splitlines() == [
        f'src/pool.py:3: note: written by {crash[:7]}: "Fix a crash" (2020-09-18)',
        f'src/pool.py:8: note: written by {race[:7]}: "Fix a race" (2020-09-16)',
    ]
    assert f"| 8 | {race[:7]} `Fix a race`" in output(repo, "src/pool.py", "--format", "markdown")
    [row] = csv.DictReader(io.StringIO(output(repo, "src/pool.py:8", "--format", "csv")))
    assert (row["commit"], row["lines"]) == (race, "8")
    [fix] = repo.json("hotspots", "src/pool.py:8:5:")["standing"]
    assert (fix["commit"], fix["lines"]) == (race, [8])


@pytest.mark.parametrize(
    ("args", "paths"),
    [
        ([], ["src/pool.py", "lib/queue.py"]),
        (["."], ["lib/queue.py"]),
        (["../src"], ["src/pool.py"]),
    ],
)
def test_a_path_starts_at_the_current_folder(repo, args, paths):
    fixed_pool(repo)
    result = jitguard("hotspots", *args, "--format", "csv", cwd=repo.path / "lib")
    rows = csv.DictReader(io.StringIO(result.stdout))
    assert [row["path"] for row in rows if not row["function"]] == paths


@pytest.mark.posix
@pytest.mark.parametrize("format", FORMATS)
def test_repository_text_stays_text_and_no_author_is_named(repo, format):
    path = "=a\x1b[31m\n|.py:2"
    repo.commit({path: module(take=0)})
    repo.commit({path: module(take=1)}, "Fix a crash \x1b]0;title\x07", "Grace <grace@example.org>")
    for shown in output(repo, "--format", format), output(repo, path, "--format", format):
        assert "[31m\\n" in shown
        assert not any(part in shown for part in ("\x1b", "\x07", '\n"=a', "Grace", "grace@"))


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("src/poo", "HEAD has no file or folder 'src/poo'"),
        ("pool.py:2", "HEAD has no file or folder 'pool.py'; did you mean 'src/pool.py'?"),
        ("src/pool.py:tak", "'src/pool.py' has no function 'tak'; did you mean 'take'?"),
        ("src/pool.py:11", "'src/pool.py' has no line 11: it has 10 lines"),
        ("src/pool.py:0", "'src/pool.py' has no line 0: it has 10 lines"),
        ("src:3", "'src' is a folder, which has no line 3: name a file"),
        ("..", "'..' is outside the repository"),
        ("logo.png", "'logo.png' is binary, so it has no lines to trace"),
    ],
)
def test_a_bad_place_gets_one_line(repo, place, cause):
    repo.commit({"src/pool.py": module(take=0, give=0), "logo.png": b"\0"})
    result = repo.jitguard("hotspots", place)
    assert (result.returncode, result.stdout, result.stderr) == (2, "", f"jitguard: {cause}\n")


@pytest.mark.parametrize(
    ("option", "cause"), [("--depth=1", "is shallow"), ("--filter=blob:none", "is filtered")]
)
def test_a_partial_clone_gets_one_line(repo, tmp_path, option, cause):
    fixed_pool(repo)
    result = repo.clone(tmp_path / "partial", option).jitguard("hotspots")
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and cause in line


def test_no_fixes_get_one_line_and_an_empty_answer(repo):
    assert (
        repo.jitguard("hotspots").stderr == "jitguard: there are no commits yet, and so no fixes\n"
    )
    repo.commit({"a.py": module(take=0)})
    result = repo.jitguard("hotspots")
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (0, "") and "found no fix" in line
    assert repo.json("hotspots")["files"] == []
    assert repo.jitguard("hotspots", "a.py:2").stderr == "jitguard: no fix wrote line 2 of 'a.py'\n"


def test_a_path_copied_into_another_folder_is_spelled_from_there(repo):
    fixed_pool(repo)
    result = jitguard("hotspots", "src/pool.py", cwd=repo.path / "lib")
    assert result.stderr.endswith("'lib/src/pool.py'; did you mean '../src/pool.py'?\n")


def test_a_folder_of_tests_is_not_blamed_on_the_messages(repo):
    repo.commit({"tests/test_a.py": module(take=0)})
    repo.commit({"tests/test_a.py": module(take=1)}, "Fix a crash")
    said = repo.jitguard("hotspots", "tests").stderr
    assert "tests, docs" in said and "--fixes" not in said
