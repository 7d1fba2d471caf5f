"""The Action's scoring step, on the shallow and detached checkout that actions/checkout makes."""

import json
import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.reports import LOGIC, quiet_history
from tests.repos import Repo, run

ROOT = Path(__file__).parents[1]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


class PullRequest:
    def __init__(self, origin, folder):
        self.origin, self.folder = origin, folder
        quiet_history(origin)
        self.stale_base = origin.git("rev-parse", "HEAD")
        origin.commit({"other.md": "Not this branch's work\n" * 7})
        origin.git("switch", "-qc", "topic")
        origin.commit({"pool.py": LOGIC}, "Add a pool")
        self.head = origin.commit({"pool.md": "A pool\n"}, "##[error] Tell @ada")
        origin.git("switch", "-q", "main")
        origin.commit({"notes.md": "Meanwhile\n"})
        origin.git("switch", "-q", "--detach")
        origin.git("merge", "-q", "--no-edit", "topic")
        origin.git("update-ref", "refs/pull/1/merge", "HEAD")
        origin.git("update-ref", "refs/pull/1/head", "topic")
        origin.git("branch", "-qD", "topic")  # as if from a fork

        self.checkout = Repo.create(folder / "checkout")
        self.checkout.git("remote", "add", "origin", origin.path.as_uri())
        self.checkout.git("fetch", "-q", "--depth=1", "origin", "refs/pull/1/merge")
        self.checkout.git("checkout", "-q", "--detach", "FETCH_HEAD")

    def score(self, **variables):
        step = next(step for step in STEPS if step.get("id") == "score")
        given = {"PYTHON": sys.executable, "BASE_SHA": self.stale_base, "HEAD_SHA": self.head}
        assert set(given | variables) <= set(step["env"])
        runner = {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "RUNNER_TEMP": str(self.folder),
        }
        environment = dict.fromkeys(step["env"], "") | runner | given | variables
        return run(["bash", "-ec", step["run"]], self.checkout.path, environment)

    @property
    def summary(self):
        return (self.folder / "summary").read_text()

    @property
    def outputs(self):
        return dict(
            line.split("=", 1) for line in (self.folder / "output").read_text().splitlines()
        )


@pytest.fixture
def pull(repo, tmp_path):
    return PullRequest(repo, tmp_path)


def test_it_scores_the_branch_alone_on_complete_history(pull):
    result = pull.score()
    assert result.returncode == 0, result.stdout
    whole, commits = pull.summary.split("<details>")
    assert "high risk" in whole and "+91&nbsp;-0" in whole and "partial" not in whole
    assert "1 high, 1 low" in commits
    assert pull.outputs["level"] == "high"
    assert Path(pull.outputs["markdown"]).read_text().strip() == whole.strip()
    assert json.loads(Path(pull.outputs["sarif"]).read_text())["runs"][0]["results"]
    assert pull.checkout.git("status", "--porcelain") == ""
    # The runner's commands are off wherever the log quotes the repository.
    assert re.fullmatch(r"::stop-commands::(\w+)\n.*##\[error].*::\1::\n", result.stdout, re.DOTALL)


def test_it_gates_after_writing_the_summary_and_needs_no_origin_for_a_full_clone(pull):
    pull.checkout.git("fetch", "-q", "--unshallow", "origin", "refs/pull/1/merge")
    pull.checkout.git("remote", "remove", "origin")
    result = pull.score(FAIL_AT="high")
    assert result.returncode == 1
    assert "stopped by fail-at" in result.stdout
    assert "high risk" in pull.summary and pull.outputs["level"] == "high"


def test_a_low_pull_request_passes_the_gate(pull):
    notes_only = pull.origin.git("rev-parse", "main")
    assert pull.score(FAIL_AT="elevated", HEAD_SHA=notes_only).returncode == 0
    assert pull.outputs["level"] == "low"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"FAIL_AT": "$(touch ran)"}, "'$(touch ran)' is not one of"),
        ({"HEAD_SHA": ""}, "runs on the pull_request and merge_group events"),
        ({"HEAD_SHA": "1" * 40}, "fetch-depth: 0"),
    ],
)
def test_an_error_is_named_and_is_no_verdict(pull, variables, cause):
    result = pull.score(**variables)
    assert result.returncode == 2
    assert cause in result.stdout + result.stderr
    assert pull.checkout.git("status", "--porcelain") == ""


def test_no_expression_is_pasted_into_a_script():
    scripts = [step["run"] for step in STEPS if "run" in step]
    assert scripts and not any("${{" in script for script in scripts)
