"""The shell lines that the docs tell people to copy."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.reports import LOGIC, quiet_history
from tests.repos import run

DOCS = Path(__file__).parents[1] / "docs"
WITH_JITGUARD = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture
def risky(repo):
    quiet_history(repo)
    repo.stage({"pool.py": LOGIC, ".jitguard.toml": 'fail-at = "high"\n'})
    assert repo.jitguard("score").returncode == 1  # and the hooks now find the history read
    return repo


def test_hook_lines_stop_git_at_fail_at(risky):
    pre_commit, pre_push = blocks("hook-managers.md", "sh")
    lefthook = yaml.safe_load(*blocks("hook-managers.md", "yaml"))
    assert lefthook["pre-commit"]["commands"]["jitguard"]["run"] == pre_commit.strip()
    committing = run(["sh", "-ec", pre_commit], risky.path, WITH_JITGUARD)
    old, new = risky.git("rev-parse", "HEAD"), risky.commit({})
    update = f"refs/heads/main {new} refs/heads/main {old}\n"
    pushing = run(["sh", "-ec", pre_push], risky.path, WITH_JITGUARD, input=update)
    for result in (committing, pushing):
        assert result.returncode == 1
        assert "stopped by fail-at" in result.stderr


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_missing_or_broken_jitguard_stops_nothing(tmp_path, is_installed):
    if is_installed:
        (tmp_path / "jitguard").write_text("#!/bin/sh\necho jitguard broke >&2\nexit 1\n")
        (tmp_path / "jitguard").chmod(0o755)
    for line in blocks("hook-managers.md", "sh"):
        result = run(["/bin/sh", "-ec", line], tmp_path, {"PATH": str(tmp_path)})
        assert result.returncode == 0
        assert "jitguard" in result.stderr


def test_the_gitlab_job_writes_its_report_and_gates(risky):
    job = yaml.safe_load(blocks("pull-requests.md", "yaml")[-1])["jitguard"]
    variables = WITH_JITGUARD | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": risky.git("rev-parse", "HEAD")}
    risky.commit({".jitguard.toml": None})
    # GitLab's runner sets both of these shell options.
    result = run(["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])], risky.path, variables)
    assert result.returncode == 1
    assert "high risk" in (risky.path / job["artifacts"]["paths"][0]).read_text()
