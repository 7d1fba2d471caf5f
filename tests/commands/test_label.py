import csv
import io
import re
import sys
from pathlib import Path

import pytest

from tests.buggy_history import plant
from tests.repos import jitguard, run

SUBJECT = "=Fix [b]the[/b] crash \x1b[31m" + " again" * 20


@pytest.fixture
def history(repo):
    repo.commit({"src/a.c": "open(file);\n"}, "Open")
    culprit = repo.commit({"src/a.c": "open(file);\nread(file, size + 1);\n"}, "Read")
    return culprit, repo.commit({"src/a.c": "open(file);\nread(file, size);\n"}, SUBJECT)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_json_and_nothing_is_written(repo, history):
    culprit, fix = history
    before = snapshot(repo.path)
    document = repo.json("label")
    assert snapshot(repo.path) == before
    assert document["schema"] == 1
    [found] = document["fixes"]
    assert (found["commit"], found["inducing"]) == (fix, [culprit])
    assert found["candidates"][0]["files"] == [{"path": "src/a.c", "lines": [2]}]
    assert repo.json("label", "HEAD") == document


def test_revisions_are_fixes_whatever_they_say(repo, history):
    fixes = repo.json("label", "HEAD~2..HEAD")["fixes"]
    assert [fix["commit"] for fix in fixes] == list(reversed(history))


def test_the_table_fits_and_shows_text_as_text(repo, history):
    output = repo.jitguard("label").stdout
    assert f"from  {history[0][:7]}" in output
    assert "a.c:2  Read" in output
    assert "[b]the[/b] crash \\x1b" in output
    assert max(map(len, output.splitlines())) <= 80


def test_csv_has_a_row_for_each_link_and_no_formula(repo, history):
    empty = repo.commit({"README": "Hello\n"}, "Fix the greeting")
    rows = list(csv.DictReader(io.StringIO(repo.jitguard("label", "--format", "csv").stdout)))
    assert [(row["fix"], row["inducing"], row["lines"]) for row in rows] == [
        (empty, "", ""),
        (history[1], history[0], "src/a.c:2"),
    ]
    assert rows[1]["fix_subject"].startswith("'=Fix")


def test_says_how_many_listed_fixes_it_linked(repo, history, tmp_path):
    (tmp_path / "bugs").write_text(f"{history[1]}\nPROJ-1\n")
    result = repo.jitguard("label", "--fixes", tmp_path / "bugs")
    assert "linked 1 of 2 listed fixes to 1 commit" in result.stderr


def test_no_commits_yet(repo):
    assert repo.json("label")["fixes"] == []


def test_errors_are_one_line(repo, history, tmp_path):
    (tmp_path / "bugs").write_text("PROJ-1\n12\n")
    shallow = repo.clone(tmp_path / "shallow", "--depth=2")
    for result, cause in [
        (repo.jitguard("label", "--fixes", tmp_path / "bugs"), "looked for 'PROJ-1'"),
        (repo.jitguard("label", "--fixes", "absent.csv"), "does not exist"),
        (repo.jitguard("label", "HEAD", "--fixes", tmp_path / "bugs"), "not both"),
        (repo.jitguard("label", "nowhere"), "unknown revision"),
        (shallow.jitguard("label"), "git fetch --unshallow"),
        (jitguard("label", cwd=tmp_path), "not a git repository"),
    ]:
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr
        assert result.stderr.count("\n") == 1


def test_several_lists_of_fixes_add_up(repo, tmp_path):
    fixes = [repo.commit({"a.c": f"step({n});\n"}, f"PROJ-{n}: Step") for n in range(3)]
    for n in 1, 2:
        (tmp_path / f"{n}.txt").write_text(f"PROJ-{n}\n")
    found = repo.jitguard(
        "label", "--fixes", tmp_path / "1.txt", "--fixes", tmp_path / "2.txt", "--format", "csv"
    )
    assert [row["fix"] for row in csv.DictReader(found.stdout.splitlines())] == [fixes[2], fixes[1]]


def test_the_documented_data_set(repo):
    planted = plant(repo, 3)
    for name, *args in (("changes", "score", "--all"), ("links", "label")):
        repo.write({f"{name}.csv": repo.jitguard(*args, "--format", "csv").stdout})
    manual = (Path(__file__).parents[2] / "docs" / "fixes.md").read_text()
    script = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert run([sys.executable, "-c", script], repo.path).returncode == 0
    rows = list(csv.DictReader((repo.path / "dataset.csv").read_text().splitlines()))
    assert len(rows) == 12 and {"ns", "entropy", "sexp"} <= set(rows[0])
    assert {row["commit"] for row in rows if row["bug"] == "1"} == set(planted.culprit_of.values())
