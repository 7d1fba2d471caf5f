import json
import sys
from pathlib import Path

import pytest

from jitguard.classes.metrics import NAMES
from jitguard.classes.result import ClassRisk
from jitguard.report.classes import class_lines
from jitguard.report.terminal import width_of
from tests.classes.java_files import java_class
from tests.reports import screen_in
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
    assert "▁▁█\n    28 methods added and 1 changed; " in result.stdout


def test_the_setting_tests_says_which_classes_get_a_row(staged):
    staged.stage({"src/test/PoolTest.java": java_class("PoolTest", 1)})
    for patterns, names in (
        ([], {"Pool", "Tiny"}),
        (["Tiny*", "!src/test/**"], {"Pool", "PoolTest"}),
    ):
        staged.write({".jitguard.toml": f"tests = {patterns}"})
        [change] = staged.json("score", "--classes")["changes"]
        assert {row["name"].removeprefix("app.") for row in change["classes"]} == names


def test_a_stored_model_gives_no_probability_in_a_language_that_it_never_learned(staged):
    stored = Path(__file__).parents[1] / "stored" / "format-1" / "classes"
    staged.write({".jitguard.toml": f"class-model = '{stored}'"})
    staged.stage({"jobs.py": "def run(): ...\n"})
    *java, python = staged.json("score", "--classes")["changes"][0]["classes"]
    assert all(row["probability"] for row in java) and python["probability"] is None
    result = staged.jitguard("score", "--classes")
    assert "  jobs.py (functions)     -  █\n    new, with 1 function\n" in result.stdout
    assert "no probability for Python" in result.stderr


def test_a_parser_is_needed_only_where_its_files_changed(staged):
    hide = "sys.modules['tree_sitter_python'] = None"
    assert not run_after(hide, staged, "score", "--classes").stderr
    staged.stage({"jobs.py": "def run(): ...\n"})
    result = run_after(hide, staged, "score", "--classes")
    assert result.returncode == 0 and "28 methods added" in result.stdout
    assert "no class risk for Python: this needs the 'classes' extra" in result.stderr


def test_a_squashed_branch_is_one_revision(staged):
    staged.commit({})
    [change] = staged.json("score", "--classes", "--squash", "HEAD~2..HEAD")["changes"]
    assert change["classes"][0]["complexity"] == [1, 50]


def test_without_classes_there_is_one_line(repo):
    repo.stage({"main.c": "int a;\n"})
    result = repo.jitguard("score", "--classes")
    assert result.returncode == 0
    assert (
        result.stderr
        == "jitguard: no class risk: it reads Java and Python only, and no such file changed\n"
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


@pytest.mark.parametrize(
    ("step", "note"),
    [
        ("1 / 0", "no class risk: division by zero"),
        ("stall(self)", "no class risk yet"),
        pytest.param(
            "__import__('signal').raise_signal(9)",
            "no class risk: its process crashed",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="it needs a fork"),
        ),
    ],
)
def test_a_failing_or_stuck_class_step_never_costs_a_hook_its_verdict(staged, step, note):
    staged.write({".jitguard.toml": 'watch = ["Pool.java"]\nfail-on = ["watched-path"]'})
    usual = staged.jitguard("hook", "pre-commit")
    # The stuck step never returns, and the wait for it is cut short in place of a real delay.
    setup = (
        "import threading; from jitguard.classes.risk import ClassAssessor; "
        "from jitguard.hooks import class_rows; "
        f"class_rows._GRACE = {-1e9 if 'stall' in step else 0}; "
        "stall = lambda _: threading.Event().wait(); "
        f"ClassAssessor.assess = lambda self, change: {step}"
    )
    result = run_after(setup, staged, "hook", "pre-commit", "--classes")
    assert (result.returncode, result.stdout) == (1, usual.stdout)
    assert "Pool.java" in usual.stdout and note in result.stderr


@pytest.mark.parametrize(
    ("setup", "setting"),
    [
        ("sys.modules['tree_sitter'] = None", ""),
        ("pass", 'class-model = "kamei"'),
        ("from jitguard.classes import risk; risk.summary = lambda *_: 1 / 0", ""),
    ],
)
def test_an_error_in_classes_leaves_the_gates_status(staged, setup, setting):
    staged.write({".jitguard.toml": f'watch = "Pool.java"\n{setting}'})
    result = run_after(setup, staged, "score", "--classes", "--fail-on", "watched-path")
    assert result.returncode == 1 and result.stderr.count("no class risk") == 1


def test_a_hook_keeps_its_verdict_if_class_risk_cannot_even_be_imported(staged):
    staged.write({".jitguard.toml": 'watch = "Pool.java"\nfail-on = "watched-path"'})
    hide = "sys.modules['jitguard.classes.risk'] = None"
    result = run_after(hide, staged, "hook", "pre-commit", "--classes")
    assert result.returncode == 1 and "Pool.java" in result.stdout
    assert "after the verdict: " in result.stderr


def _blocks(step):
    return "".join(f"{step * depth}if x:\n" for depth in range(600)) + f"{step * 600}'a'\n"


def test_a_file_that_would_crash_or_stall_a_parser_costs_one_line(staged):
    files = {
        "spaces.py": _blocks(" "),
        "tabs.py": _blocks("\t"),
        "carried_on.py": _blocks(" \\\n"),
        "continued.py": "a = " + "\\\n" * 60_000 + "1\n",
        "comments.py": "def f():\n    a = 1\n" + '    # """\n' * 20_000 + "    b = 2\n",
        "deep_error.py": "a = " + "(" * 20_000 + "x $ y" + ")" * 20_000 + "\n",
        "Angles.java": "class Angles { void f() { " + "L<" * 60_000 + " } }\n",
    }
    staged.stage(files)
    result = staged.jitguard("score", "--classes")
    assert result.returncode == 0 and "28 methods added" in result.stdout
    for name in files:
        assert result.stderr.count(f"no class risk for {name}: it ") == 1


def test_without_the_option_nothing_of_classes_is_imported(staged):
    result = run_after("sys.modules['jitguard.classes'] = None", staged, "hook", "pre-commit")
    assert result.stdout and not result.stderr


def test_a_model_of_another_kind_is_refused(staged):
    staged.write({".jitguard.toml": 'class-model = "kamei"'})
    result = staged.jitguard("score", "--classes")
    assert result.returncode == 2 and "retrain --classes" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_table_fits_80_columns_and_keeps_names_as_text(encoding):
    name = "a.b." + "Long" * 30 + ".[red]\x1bEnd"
    rows = [ClassRisk(name, "A.java", 1, 0.5, False, [*range(16)], {}, [], "grew " * 30)] * 12
    lines = list(class_lines(screen_in(encoding), rows))
    assert max(map(len, lines)) <= 80 and "".join(lines).encode(encoding)
    assert "[red]\\x1bEnd" in lines[1] and lines[1][-1] in "█#"
    assert lines[-1].strip() == "and 2 more classes"


def test_a_name_of_wide_letters_is_cut_by_its_columns():
    row = ClassRisk("計算機" * 12 + "終", "A.java", 1, 0.5, False, [*range(16)], {}, [], "")
    _, line = class_lines(screen_in("utf-8"), [row])
    assert 78 <= width_of(line) <= 80 and "機終 " in line


def test_namesakes_are_told_apart_by_their_paths():
    places = [("a.Builder", "src/a/x/Builder.java"), ("b.Builder", "src/b/x/Builder.java")]
    rows = [ClassRisk(*place, 1, None, False, [1], {}, [], "") for place in places]
    assert list(class_lines(screen_in("utf-8"), rows))[1:] == ["  a: Builder  █", "  b: Builder  █"]


@pytest.fixture
def fixed(repo):
    names = [f"C{number}" for number in range(14)]
    for era in range(3):
        bad = {name: java_class(name, era + 1) for name in names}
        bad |= {
            n: java_class(n, era + 1, inner=f"int limit = offset{era} - 1;\n") for n in names[:7]
        }
        repo.commit({f"{name}.java": text for name, text in bad.items()}, "Add limits")
        repo.commit({f"{n}.java": bad[n].replace("- 1", "+ 1") for n in names[:7]}, "Fix a crash")
    repo.commit({"C0.java": java_class("C0", 9)}, "Fix a leak", day=400)
    return repo


@pytest.mark.parametrize(("new", "is_suggested"), [(0.8, True), (0.7, False)])
def test_retrain_suggests_the_new_model_only_if_it_is_better(fixed, new, is_suggested):
    # Too few fixes for a search, so quality is asked twice: of the new model and the bundled one.
    setup = (
        f"from jitguard_train.tcn import retrain; figures = iter([{new}, 0.7]); "
        "retrain.quality = lambda *_: next(figures)"
    )
    result = run_after(setup, fixed, "retrain", "--classes")
    assert result.returncode == 0
    assert ("to use it: " in result.stderr) == is_suggested
    assert ("did no better" in result.stderr) != is_suggested


def test_retrain_does_not_suggest_a_model_for_no_language(fixed):
    setup = "from jitguard_train.tcn import retrain; retrain.proven_languages = lambda *_: []"
    said = run_after(setup, fixed, "retrain", "--classes").stderr
    assert "it gives no probability" in said and "to use it: " not in said


def test_retrain_writes_a_model_that_score_can_use(fixed):
    repo = fixed
    document = repo.json("retrain", "--classes")
    assert document["tested_on"]["later_fixed"] >= 7
    assert {"retrained", "bundled", "lines added"} <= document["validation"].keys()
    assert json.loads((repo.path / ".jitguard/classes/model.json").read_text())["kind"] == "classes"
    bundled = repo.json("score", "--classes", "HEAD")["changes"][0]["classes"]
    repo.write({".jitguard.toml": 'class-model = ".jitguard/classes"'})
    [own] = repo.json("score", "--classes", "HEAD")["changes"][0]["classes"]
    assert own["probability"] > bundled[0]["probability"]


@pytest.mark.parametrize(
    ("path", "cause"), [("main.c", "for Java and Python"), ("Pool.java", "too few fixes")]
)
def test_retrain_refuses_what_it_cannot_learn_from(repo, path, cause):
    repo.commit({path: java_class("Pool", 1)})
    result = repo.jitguard("retrain", "--classes")
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and cause in line
    assert not (repo.path / ".jitguard").exists()


def test_a_file_whose_lines_end_with_returns_alone_gets_its_row(repo):
    before, after = (java_class("Pool", size).replace("\n", "\r") for size in (1, 2))
    repo.commit({"Pool.java": before})
    repo.stage({"Pool.java": after})
    [change] = repo.json("score", "--classes")["changes"]
    assert [(row["name"], row["metrics"]["WMC"]) for row in change["classes"]] == [("app.Pool", 2)]
