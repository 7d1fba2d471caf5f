"""The Action's scoring step, on the shallow and detached checkout that actions/checkout makes."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

import jitguard_models
from tests import recipes
from tests.findings.shop import BUGGY, FIXED, SUBJECT
from tests.histories import quiet_start
from tests.reports import LOGIC
from tests.repos import Repo, run

ROOT = Path(__file__).parents[1]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


class PullRequest:
    def __init__(self, origin, folder, base_files=None, own_files=None, shared_files=None):
        """`base_files` reach the base branch only after the pull request has left it."""
        self.origin, self.folder = origin, folder
        quiet_start(origin)
        self.stale_base = origin.git("rev-parse", "HEAD")
        origin.commit({"other.md": "Not this branch's work\n" * 7, **(shared_files or {})})
        origin.git("switch", "-qc", "topic")
        origin.commit({"pool.py": LOGIC, **(own_files or {})}, "Add a pool")
        self.head = origin.commit({"pool.md": "A pool\n"}, "##[error] Tell @ada")
        origin.git("switch", "-q", "main")
        origin.commit({"notes.md": "Meanwhile\n", **(base_files or {})})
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
        given = {"PYTHON": sys.executable, "RUNNER_PYTHON": sys.executable}
        given |= {"BASE_SHA": self.stale_base, "HEAD_SHA": self.head}
        return self.step("score", given | variables)

    def step(self, name, variables):
        step = next(step for step in STEPS if step.get("id") == name)
        assert set(variables) <= set(step["env"])
        runner = {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "RUNNER_TEMP": str(self.folder),
        }
        environment = dict.fromkeys(step["env"], "") | runner | variables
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
    assert "1 high, 1 no logic" in commits
    assert pull.outputs["level"] == "high"
    assert Path(pull.outputs["markdown"]).read_text().strip() == whole.strip()
    assert json.loads(Path(pull.outputs["sarif"]).read_text())["runs"][0]["results"]
    assert pull.checkout.git("status", "--porcelain") == ""
    assert len(pull.checkout.git("worktree", "list").splitlines()) == 1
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
        ({"FAIL_ON": "undoes-fixes"}, "no rule 'undoes-fixes'"),
        ({"HEAD_SHA": ""}, "runs on the pull_request and merge_group events"),
        ({"HEAD_SHA": "1" * 40}, "fetch-depth: 0"),
    ],
)
def test_an_error_is_named_and_is_no_verdict(pull, variables, cause):
    result = pull.score(**variables)
    assert result.returncode == 2
    assert cause in result.stdout + result.stderr
    assert pull.checkout.git("status", "--porcelain") == ""


def commands(result):
    """What the runner obeys: the lines after the token."""
    token = re.match(r"::stop-commands::(\w+)\n", result.stdout)[1]
    return result.stdout.partition(f"\n::{token}::\n")[2].splitlines()


@pytest.mark.posix
def test_findings_become_annotations_that_no_path_can_break(repo, tmp_path):
    name = "keys/a,b:%0A\r\n::error::é\x1b.py"
    pull = PullRequest(repo, tmp_path, {".jitguard.toml": 'watch = "keys/"'}, {name: "a = 1\n"})
    place = "file=keys/a%2Cb%3A%250A%0D%0A%3A%3Aerror%3A%3Aé\\x1b.py,line=1"
    finding = f"{place},title=jitguard watched-path::adds a watched file"
    advised = pull.score()
    assert (advised.returncode, commands(advised)) == (0, [f"::warning {finding}"])
    gated = pull.score(FAIL_ON="missing-partner,\nWatched-Path\n")
    assert gated.returncode == 1
    assert commands(gated) == [
        f"::error {finding}",
        "::error title=jitguard::stopped by fail-on: watched-path",
    ]


@pytest.mark.parametrize(
    "own_files",
    [
        {".jitguard.toml": 'ignore = "*.py"\n'},
        {".jitguard.toml": "not TOML"},
        {".gitattributes": "*.py linguist-generated\n"},
        {".gitattributes": "* -diff\n", ".mailmap": "Nobody <no@x.org> <ada@example.org>\n"},
    ],
)
def test_a_pull_request_cannot_change_its_own_settings(repo, tmp_path, own_files):
    gate = {".jitguard.toml": 'fail-at = "high"\n'}
    pull = PullRequest(repo, tmp_path, own_files=own_files, shared_files=gate)
    assert pull.score().returncode == 1
    assert pull.outputs["level"] == "high"


def test_an_undone_fix_is_stopped_until_a_commits_body_names_it(pull):
    origin = pull.origin
    origin.git("switch", "-q", "main")
    origin.commit({"shop.py": BUGGY}, "Start a shop")
    fix = origin.commit({"shop.py": FIXED}, SUBJECT)
    origin.git("switch", "-qc", "undo")
    head = origin.commit({"shop.py": BUGGY}, "Tidy up")
    stopped = pull.score(FAIL_ON="undoes-fix", BASE_SHA=fix, HEAD_SHA=head)
    assert stopped.returncode == 1
    assert commands(stopped)[0].startswith(
        f"::error file=shop.py,line=10,title=jitguard undoes-fix::removes the check that {fix[:7]}"
    )
    head = origin.commit({"notes.md": "No check\n"}, f"Note it\n\nCallers now do what {fix} did.")
    passed = pull.score(FAIL_ON="undoes-fix", BASE_SHA=fix, HEAD_SHA=head)
    assert (passed.returncode, commands(passed)) == (0, [])


def test_a_fix_at_stake_is_a_notice_that_stops_nothing(pull):
    origin = pull.origin
    origin.git("switch", "-q", "main")
    origin.commit({"wait.py": "def delay(tries):\n    return tries * 10\n"})
    fix = origin.commit({"wait.py": "def delay(tries):\n    return 2**tries\n"}, "Fix a hang (#7)")
    origin.git("switch", "-qc", "simpler")
    head = origin.commit({"wait.py": "def delay(tries):\n    return DELAY\n"})
    result = pull.score(BASE_SHA=fix, HEAD_SHA=head)
    [notice] = commands(result)
    assert result.returncode == 0 and "1 fix at stake" in pull.summary
    assert notice.startswith(
        f"::notice file=wait.py,line=2,title=jitguard at-stake::changes code that {fix[:7]} wrote"
    )


def test_the_model_and_the_attributes_are_those_of_the_base_branchs_tip(repo, tmp_path):
    bundled = Path(jitguard_models.__file__).parent / "kamei"
    model = {f"ours/{name}": (bundled / name).read_bytes() for name in ("model.json", "model.onnx")}
    base_files = {".gitattributes": "pool.py linguist-generated\n"}
    pull = PullRequest(repo, tmp_path, base_files, {"ours/model.json": "broken"}, model)
    result = pull.score(MODEL="ours")
    assert result.returncode == 0, result.stdout
    assert "`pool.py`: generated" in pull.summary
    assert pull.score(MODEL=str(bundled)).returncode == 0


@pytest.mark.posix
def test_both_steps_give_python_its_library_path(pull, tmp_path):
    python = tmp_path / "toolcache" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(  # it also stands in for the new environment's pip
        f"""#!/bin/bash
        [[ $LD_LIBRARY_PATH == {tmp_path}/toolcache/lib* ]] || exit 127
        [[ $1 != install ]] || exit 0
        [[ $3 == venv ]] || exec {sys.executable} "$@"
        mkdir -p "$4/bin" && cp "$0" "$4/bin/pip"
        """
    )
    python.chmod(0o755)
    assert pull.step("install", {"RUNNER_PYTHON": str(python)}).returncode == 0
    assert pull.score(RUNNER_PYTHON=str(python), PYTHON=str(python)).returncode == 0


GH = """#!/bin/bash
# Lists the comments through --jq, and records any other call.
if [[ $2 == --paginate ]]; then jq -r "$5" comments.json; else printf '%s\\n' "$@" >call; fi
"""


@pytest.mark.posix
@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_the_comment_recipe_edits_its_own_comment_alone(tmp_path):
    step = yaml.safe_load(recipes.blocks("pull-requests.md", "yaml")[1])[0]
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    (tmp_path / "report.md").write_text("@ada $(touch ran)\n")
    variables = {"GITHUB_REPOSITORY": "o/r", "NUMBER": "7", "REPORT": "report.md"}
    variables["PATH"] = f"{tmp_path}:{os.environ['PATH']}"

    def call(*comments):
        listing = [
            {"id": number, "user": {"login": login}, "body": body}
            for number, (login, body) in enumerate(comments)
        ]
        (tmp_path / "comments.json").write_text(json.dumps(listing))
        assert run(["bash", "-ec", step["run"]], tmp_path, variables).returncode == 0
        return " ".join((tmp_path / "call").read_text().split())

    bot, marked = "github-actions[bot]", "<!-- jitguard -->\nEarlier"
    others = [(bot, "Coverage is 80%"), ("ada", marked), (bot, f"It said: {marked}")]
    body = "--raw-field body=<!-- jitguard --> @ada $(touch ran)"
    assert call(*others) == f"api --silent repos/o/r/issues/7/comments {body}"
    edited = call(*others, (bot, marked), (bot, marked), (bot, "Later"))
    assert edited == f"api --silent --method PATCH repos/o/r/issues/comments/3 {body}"


def test_no_expression_is_pasted_into_a_script():
    scripts = [step["run"] for step in STEPS if "run" in step]
    assert scripts and not any("${{" in script for script in scripts)


def test_a_pull_request_whose_code_cannot_be_read_has_no_level(repo, tmp_path):
    pull = PullRequest(repo, tmp_path, own_files={"pool.py": LOGIC.encode("utf-16")})
    result = pull.score()
    assert (result.returncode, pull.outputs["level"]) == (2, "")
    assert re.match("::error title=jitguard::not assessed: .*pool.py", commands(result)[-1])


@pytest.mark.parametrize(
    "files",
    [{"model.glb": b"\0\1"}, {"hidden.py": b"a = 2\n\0", "small.py": ""}],
    ids=["no code", "some unread code"],
)
def test_what_is_unread_in_part_is_no_error_and_not_low(repo, tmp_path, files):
    shared = {"small.py": "import os\n"}
    pull = PullRequest(repo, tmp_path, own_files={"pool.py": "", **files}, shared_files=shared)
    result = pull.score()
    assert (result.returncode, pull.outputs["level"]) == (0, "")


def test_a_gate_that_was_not_checked_fails_after_the_report(repo, tmp_path):
    before, after = {"hidden.py": "a = 1\n"}, {"hidden.py": b"a = 2\n\0"}
    pull = PullRequest(repo, tmp_path, own_files=after, shared_files=before)
    result = pull.score(FAIL_ON="undoes-fix")
    assert result.returncode == 2 and "hidden.py" in pull.summary
    assert "::error title=jitguard::a gate could not be checked" in commands(result)[-1]


def test_a_pull_request_with_a_lost_file_is_no_pass(pull):
    pull.checkout = pull.origin  # whose objects are loose
    blob = pull.origin.git("rev-parse", "HEAD:pool.py")
    lost = pull.origin.path / ".git" / "objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    result = pull.score()
    assert (result.returncode, pull.outputs["level"]) == (2, "")
    assert commands(result)[-1].startswith("::error title=jitguard::not assessed: ")


@pytest.mark.parametrize("options", [["--filter=blob:none", "--depth=1"], ["--filter=tree:0"]])
def test_it_fetches_what_a_sparse_or_filtered_checkout_lacks(repo, tmp_path, options):
    pull = PullRequest(repo, tmp_path, {".jitguard.toml": 'fail-at = "high"\n'})
    pull.origin.git("config", "uploadpack.allowFilter", "true")
    pull.checkout = Repo.create(tmp_path / "filtered")
    pull.checkout.git("remote", "add", "origin", pull.origin.path.as_uri())
    pull.checkout.git("fetch", "-q", *options, "origin", "refs/pull/1/merge:refs/remotes/merge")
    pull.checkout.git("sparse-checkout", "set", "--no-cone", "/notes.md")
    pull.checkout.git("checkout", "-q", "--detach", "refs/remotes/merge")
    result = pull.score()
    assert (result.returncode, pull.outputs["level"]) == (1, "high"), result.stdout
    assert "+91&nbsp;-0" in pull.summary and "partial" not in pull.summary


def test_gits_own_reason_for_refusing_the_checkout_is_shown(pull, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if run(["git", "status"], pull.checkout.path).returncode == 0:
        pytest.skip("this git does not check who owns a repository")
    result = pull.score()
    assert result.returncode == 2 and "safe.directory" in result.stderr


def test_the_recipes_skip_the_events_in_which_they_would_fail():
    blocks = recipes.blocks("pull-requests.md", "yaml")
    comment, upload = (yaml.safe_load(block)[0]["if"] for block in blocks[1:3])
    assert "github.event.pull_request.head.repo.full_name == github.repository" in comment
    assert "&& github.event.pull_request " in upload
