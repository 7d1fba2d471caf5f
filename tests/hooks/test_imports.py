"""Onnxruntime is loaded only where a model has to run, and rich only for more than plain lines."""

import sys

import pytest

from tests.findings.shop import BUGGY, with_fix
from tests.histories import quiet_start
from tests.repos import run
from tests.scoring import logic

FINDINGS_ALONE = """
import sys
from jitguard import open
from jitguard.findings.checker import Checker

with open().pipeline() as pipeline:
    checker = Checker(pipeline.reader, pipeline.history(pipeline.repository.tips), pipeline.budget)
    [finding] = checker.check(checker.inquiry(pipeline.reader.staged())).findings
print(finding.rule, "onnxruntime" in sys.modules)
"""


def loads_onnxruntime(repo, *command):
    result = repo.jitguard(*command, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0 and "not scored" not in result.stderr
    return "onnxruntime" in result.stderr


@pytest.mark.parametrize(
    ("files", "loads"), [({}, False), ({"README.md": "words\n"}, False), ({"a.c": logic(1)}, True)]
)
def test_a_hook_loads_it_for_logic_alone(repo, files, loads):
    quiet_start(repo)
    repo.stage(files)
    assert loads_onnxruntime(repo, "hook", "pre-commit") == loads


def test_a_hook_loads_rich_only_to_show_something_in_colour(repo):
    with_fix(repo)
    env = {"PYTHONPROFILEIMPORTTIME": "1", "FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm"}
    repo.stage({"README.md": "words\n"})
    assert " rich" not in repo.jitguard("hook", "pre-commit", env=env).stderr
    repo.write({".jitguard.toml": "classes = true"})
    assert " rich" not in repo.jitguard("hook", "pre-commit", env=env).stderr
    repo.stage({"shop.py": BUGGY, ".jitguard.toml": ""})
    assert "\x1b[1;35mundoes-fix\x1b[0m" in repo.jitguard("hook", "pre-commit", env=env).stdout


def test_a_repeated_score_does_without(repo):
    quiet_start(repo)
    assert [loads_onnxruntime(repo, "score", "HEAD~5..") for _ in range(2)] == [True, False]


def test_findings_do_without(repo):
    with_fix(repo)
    repo.stage({"shop.py": BUGGY})
    assert run([sys.executable, "-c", FINDINGS_ALONE], repo.path).stdout == "undoes-fix False\n"
