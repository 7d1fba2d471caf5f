import json
import sys

import pytest
from rich.console import Console

from jitguard.classes.metrics import NAMES
from jitguard.classes.risk import ClassRisk, Move
from jitguard.report.classes import class_table
from tests.classes.java_files import java_class
from tests.repos import run


@pytest.fixture
def staged(repo):
    for size in (1, 2):
        repo.commit({f"{name}.java": java_class(name, size) for name in ("Pool", "Tiny")})
    tiny = java_class("Tiny", 2).replace("n + 1", "n + 2")
    repo.stage({"Pool.java": java_class("Pool", 30, branches=20), "Tiny.java": tiny})
    return repo


def run_after(setup, repo, *args):
    program = f"import sys; {setup}; from jitguard.__main__ import main; main()"
    return run([sys.executable, "-P", "-c", program, *args], repo.path)


def test_score_gives_a_row_for_each_class_and_moves_no_level(staged):
    [plain], [change] = (staged.json("score", *flag)["changes"] for flag in ([], ["--classes"]))
    pool, tiny = change.pop("classes")
    assert (change["level"], change["percentile"]) == (plain["level"], plain["percentile"])
    assert "classes" not in plain
    assert (pool["name"], pool["path"], tuple(pool["metrics"])) == ("app.Pool", "Pool.java", NAMES)
    assert pool["moved"]["WMC"] == [1, 2, 50]
    assert 0 < tiny["probability"] < pool["probability"] < 1


@pytest.mark.parametrize("command", [["score"], ["explain"], ["hook", "pre-commit"]])
def test_the_setting_shows_the_table(staged, command):
    staged.write({".jitguard.toml": "classes = true"})
    result = staged.jitguard(*command)
    assert result.returncode == 0
    assert any("WMC 2→50" in line and line.endswith("▁▁█") for line in result.stdout.splitlines())


def test_a_squashed_branch_is_one_revision(staged):
    staged.commit({})
    [change] = staged.json("score", "--classes", "--squash", "HEAD~2..HEAD")["changes"]
    assert change["classes"][0]["complexity"] == [1, 50]


def test_without_java_there_is_one_line(repo):
    repo.stage({"main.py": "print(1)\n"})
    result = repo.jitguard("score", "--classes")
    assert result.returncode == 0
    assert (
        result.stderr == "jitguard: no class risk: it reads Java only, and no Java file changed\n"
    )


def test_without_the_extra_there_is_one_line_and_the_hook_still_judges(staged):
    hide = "sys.modules['tree_sitter'] = None"
    scored = run_after(hide, staged, "score", "--classes")
    hooked = run_after(hide, staged, "hook", "pre-commit", "--classes")
    assert (scored.returncode, hooked.returncode) == (2, 0)
    for result in (scored, hooked):
        [line] = result.stderr.splitlines()
        assert "jitguard[classes]" in line
    assert hooked.stdout


def test_without_the_option_nothing_of_classes_is_imported(staged):
    result = run_after("sys.modules['jitguard.classes'] = None", staged, "hook", "pre-commit")
    assert result.stdout and not result.stderr


def test_a_model_of_another_kind_is_refused(staged):
    staged.write({".jitguard.toml": 'class-model = "kamei"'})
    result = staged.jitguard("score", "--classes")
    assert result.returncode == 2 and "retrain --classes" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_table_fits_80_columns_and_keeps_names_as_text(tmp_path, encoding):
    moved = [Move(name, [123456.789 * n for n in range(16)]) for name in ("ClTCi", "TLOC", "WMC")]
    name = "a.b." + "Long" * 30 + ".[red]\x1bEnd"
    rows = [ClassRisk(name, "A.java", 1, 0.5, False, [1], {"WMC": 1}, moved)] * 12
    with (tmp_path / "out").open("w", encoding=encoding) as file:
        Console(file=file, width=80).print(class_table(rows))
    lines = (tmp_path / "out").read_text(encoding).splitlines()
    assert max(map(len, lines)) <= 80
    assert "[red]\\x1bEnd" in lines[1] and lines[1][-1] in "█#"
    assert lines[11].strip() == "and 2 classes more, at lower risk"


def test_retrain_writes_a_model_that_score_can_use(repo):
    names = [f"C{number}" for number in range(14)]
    for era in range(3):
        bad = {name: java_class(name, era + 1) for name in names}
        bad |= {
            n: java_class(n, era + 1, inner=f"int limit = offset{era} - 1;\n") for n in names[:7]
        }
        repo.commit({f"{name}.java": text for name, text in bad.items()}, "Add limits")
        repo.commit({f"{n}.java": bad[n].replace("- 1", "+ 1") for n in names[:7]}, "Fix a crash")
    repo.commit({"C0.java": java_class("C0", 9)}, "Fix a leak", day=400)
    document = repo.json("retrain", "--classes")
    assert document["tested_on"]["later_fixed"] >= 7
    assert {"retrained", "bundled", "lines added"} <= document["validation"].keys()
    assert json.loads((repo.path / ".jitguard/classes/model.json").read_text())["kind"] == "classes"
    bundled = repo.json("score", "--classes", "HEAD")["changes"][0]["classes"]
    repo.write({".jitguard.toml": 'class-model = ".jitguard/classes"'})
    [own] = repo.json("score", "--classes", "HEAD")["changes"][0]["classes"]
    assert own["probability"] > bundled[0]["probability"]


@pytest.mark.parametrize(
    ("path", "cause"), [("main.py", "for Java"), ("Pool.java", "too few fixes")]
)
def test_retrain_refuses_what_it_cannot_learn_from(repo, path, cause):
    repo.commit({path: java_class("Pool", 1)})
    result = repo.jitguard("retrain", "--classes")
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and cause in line
    assert not (repo.path / ".jitguard").exists()
