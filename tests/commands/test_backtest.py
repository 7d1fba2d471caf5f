import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import jitguard_models
from jitguard.commands.backtest import backtest
from jitguard.errors import JitguardError
from tests.buggy_history import plant
from tests.repos import DAY, START, run
from tests.scoring import logic

WITHOUT = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in {names!r}:
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Absent())
from jitguard.__main__ import main
main()
"""


@pytest.fixture
def invoke(repo, monkeypatch):
    """In this process, which loads SciPy once."""
    monkeypatch.chdir(repo.path)
    return lambda *args: CliRunner().invoke(backtest, list(map(str, args)), catch_exceptions=False)


def as_json(invoke, *args):
    return json.loads(invoke("--format", "json", *args).stdout)


def without(repo, names, *args):
    script = WITHOUT.format(names=names)
    return run([sys.executable, "-P", "-c", script, "backtest", *args], repo.path)


def test_it_judges_mature_commits_to_source_code(repo, invoke):
    planted = plant(repo, 70)
    found = as_json(invoke)
    mature = planted.commits[:100]  # the last fix is on day 279
    assert [row["commit"] for row in found["commits"]][::-1] == [
        commit for day, commit in enumerate(mature) if day % 4 != 2
    ]
    assert {(*row["fixed_by"], row["commit"]) for row in found["commits"] if row["fixed_by"]} == {
        pair for pair in planted.culprit_of.items() if pair[1] in mature
    }
    assert found["left_out"] == {"months": 6, "too_new": 180, "too_old": 0, "no_source": 25}
    assert found["trained_on"] is None and found["history"] == "complete"
    alarms = [row for row in found["commits"] if row["level"] != "low"]
    by_size = [row for row in found["commits"] if row["lines_added_alarm"]]
    level = found["levels"]["elevated"]
    assert level["alarms"] == len(alarms) == len(by_size)
    assert level["model"]["caught"] == sum(bool(row["fixed_by"]) for row in alarms)
    assert level["lines_added"]["caught"] == sum(bool(row["fixed_by"]) for row in by_size)


def test_gates_count_every_commit_and_rules_that_are_off(repo, invoke):
    plant(repo, 75)  # 120 days are old enough, and 180 too new
    repo.write({".jitguard.toml": 'watch = ["README.md", "bad*.c"]\nmute = "watched-path"\n'})
    found = as_json(invoke)
    assert found["period"] == {"commits": 120, "later_fixed": 30, "months": 4}
    gates = {gate.pop("value"): gate for gate in found["gates"]}
    assert gates["watched-path"] == {
        "setting": "fail-on",
        "stopped": 90,  # with the 30 to the docs, which are not judged
        "later_fixed": 30,
        "later_fixed_by_lines_added": 30,
        "per_month": 22.5,
        "per_month_lately": 22.5,
    }
    assert gates["high"]["stopped"] == found["levels"]["high"]["alarms"]
    rule = found["rules"]["watched-path"]
    assert (rule["active"], rule["fired"], rule["share"]) == (False, 90, 0.75)
    assert re.search(r"watched-path \(off\) +75.0% +33% ±", invoke().stdout)


def test_the_table_and_the_page_need_no_pytorch(repo, tmp_path):
    plant(repo, 25, subject="<script>alert(1)</script> \x1b[2J")
    # Python must not import these from the repository.
    repo.write(dict.fromkeys(("pickle.py", "numpy.py", "jitguard.py"), "raise SystemExit(9)\n"))
    page = tmp_path / "out" / "page.html"
    absent = ("torch", "onnx", "pydriller", "pandas", "optuna", "tree_sitter")
    result = without(repo, absent, "--skip-months", "0", "--html", page)
    assert result.returncode == 0, result.stderr
    assert "Of 75 commits to source code, 25 (33%) were later fixed." in result.stdout
    assert result.stdout.startswith("What a gate would do")
    assert len(re.findall(r"by lines added +\d+ +\d+ +\d+% ±\d+%", result.stdout)) == 2
    assert max(map(len, result.stdout.splitlines())) <= 80
    html = page.read_text()
    assert html.count('src="data:image/svg+xml') == 2 and "http" not in html.replace("http-eq", "")
    assert "<script" not in html and "\x1b" not in html
    assert html.count("&lt;script&gt;") == 25
    assert sum(map(int, re.findall(r"(?:Caught|Missed): (\d+)", html))) == 25


def test_without_the_extra_it_says_how_to_get_it(repo):
    plant(repo, 1)
    result = without(repo, ("scipy", "matplotlib", "jinja2"))
    assert result.returncode == 2
    assert "pip install 'jitguard[backtest]" in result.stderr


@pytest.mark.parametrize(
    ("rounds", "reason"),
    [(0, "too few fixes (0;"), (19, "too few fixes (19;"), (50, "too few later-fixed commits (5;")],
)
def test_too_few_fixes_get_no_verdict(repo, invoke, tmp_path, rounds, reason):
    if rounds:
        plant(repo, rounds)
    shown = invoke("--html", tmp_path / "page.html").stdout
    assert f"No verdict: {reason}" in shown and "--fixes" in shown and "AUC" not in shown
    assert "No verdict" in (tmp_path / "page.html").read_text()
    found = as_json(invoke)
    assert found["verdict"] is None and "measures" not in found


def test_a_trackers_list_sets_the_fixes_and_the_end(repo, invoke, tmp_path):
    plant(repo, 60, fix_message="Work on")
    listing = tmp_path / "bugs.txt"
    listing.write_text("".join(f"BUG-{n}\n" for n in [*range(40), 999]))
    options = ("--skip-months", 1, "--since", "2020-09-17", "--model", "kamei")
    result = invoke("--fixes", listing, "--format", "json", *options)
    assert "linked 40 of 41" in result.stderr
    found = json.loads(result.stdout)
    assert found["left_out"] == {"months": 1, "too_new": 110, "too_old": 4, "no_source": 31}
    assert (found["model"], found["judged"]["later_fixed"]) == ("kamei", 32)


def test_it_says_when_the_model_has_trained_on_these_commits(repo, invoke, tmp_path):
    commits = plant(repo, 20).commits
    folder = shutil.copytree(Path(jitguard_models.__file__).parent / "kamei", tmp_path / "model")
    facts = json.loads((folder / "model.json").read_text())

    def trained_on(root, newest):
        source = {"name": "repo", "root": root, "newest": newest, "until": START + 3 * DAY}
        (folder / "model.json").write_text(json.dumps(facts | {"trained_on": [source]}))
        return as_json(invoke, "--model", folder, "--skip-months", 0)["trained_on"]

    assert trained_on("1" * 40, "2" * 40) is None
    assert trained_on(commits[0], "2" * 40) == {"commits": 3, "unseen_since": "2020-09-17"}
    assert trained_on(commits[0], commits[7]) == {"commits": 6, "unseen_since": "2020-09-21"}
    assert "has trained on" in invoke("--model", folder, "--skip-months", 0).stdout
    with pytest.raises(JitguardError, match="damaged"):
        trained_on(1, "not an id")


def test_a_missing_object_is_said(repo, invoke):
    plant(repo, 20)
    broken = repo.commit({"lost.c": logic(2, "lost")}, day=40)
    blob = repo.git("rev-parse", "HEAD:lost.c")
    (repo.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    repo.write({"lost.c": None})  # or git reads it from there
    result = invoke("--skip-months", 0)
    assert "Verdict" in result.stdout
    assert f"skipped {broken[:7]}: missing object" in result.stderr


def test_bad_input_is_refused(repo, invoke, tmp_path):
    plant(repo, 2)
    with pytest.raises(JitguardError, match="unknown provider"):
        invoke("--provider", "abacus")
    with pytest.raises(JitguardError, match="not a plain file"):
        invoke("--html", tmp_path)
    result = repo.clone(tmp_path / "shallow", "--depth", "3").jitguard("backtest")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "git fetch --unshallow" in result.stderr
