"""How findings are shown, gated and muted, with the rule that needs no history."""

import csv
import io
import json

import pytest

from tests.scoring import logic

WATCH = 'watch = ["auth/", "!auth/notes.md"]\n'


@pytest.fixture
def watched(repo):
    repo.commit({".jitguard.toml": WATCH, "auth/login.c": logic(3)})
    repo.stage({"auth/login.c": logic(4), "auth/notes.md": "Words\n"})
    return repo


@pytest.mark.parametrize("model", ["default", "kamei"])
@pytest.mark.parametrize("command", ["hook pre-commit", "score", "explain"])
def test_a_finding_comes_first_with_any_model(watched, command, model):
    result = watched.jitguard(*command.split(), "--model", model)
    assert result.returncode == 0
    assert result.stdout.startswith("watched-path  auth/login.c:5\n  changes a watched file\n\n")
    assert result.stdout.count("watched-path") == 1


def test_every_format_has_it(watched):
    def printed(name):
        return watched.jitguard("score", "--format", name).stdout

    message = "changes a watched file"
    assert json.loads(printed("json"))["changes"][0]["findings"] == [
        {
            "rule": "watched-path",
            "path": "auth/login.c",
            "line": 5,
            "commits": [],
            "message": message,
        }
    ]
    [row] = csv.DictReader(io.StringIO(printed("csv")))
    assert row["findings"] == f"auth/login.c:5: watched-path: {message}"
    assert printed("markdown").index(f"`auth/login.c:5`: {message}") < printed("markdown").index(
        "|"
    )
    results = json.loads(printed("sarif"))["runs"][0]["results"]
    assert results[0]["ruleId"] == "watched-path"


def test_it_shows_below_show_at_and_stops_git_only_under_fail_on(watched, tmp_path):
    watched.jitguard("install", "--hook", "both")
    watched.git("init", "-q", "--bare", tmp_path / "remote")
    watched.write({".jitguard.toml": WATCH + 'show-at = "high"\nfail-on = "Watched-Path"'})
    stopped = watched.try_git("commit", "-qm", "Change")
    assert stopped.returncode == 1
    assert "auth/login.c:5" in stopped.stderr
    assert "stopped by fail-on = watched-path" in stopped.stderr
    watched.git("commit", "-qnm", "Change")
    assert watched.try_git("push", "-q", tmp_path / "remote", "main").returncode == 1
    watched.write({".jitguard.toml": WATCH})
    assert watched.try_git("push", "-q", tmp_path / "remote", "main").returncode == 0
    gates = ([], ["--fail-on", "missing-partner"], ["--fail-on", "missing-partner,watched-path"])
    assert [watched.jitguard("score", "HEAD", *gate).returncode for gate in gates] == [0, 0, 1]


def test_mute_silences_a_rule_unless_it_gates(watched):
    watched.write({".jitguard.toml": WATCH + 'mute = ["watched-path"]'})
    assert watched.json("score")["changes"][0]["findings"] == []
    assert watched.jitguard("score", "--fail-on", "watched-path").returncode == 1


@pytest.mark.parametrize("setting", ['fail-on = ["undo-fix"]', 'mute = "!undo-fix"'])
def test_an_unknown_rule_is_named(watched, setting):
    watched.write({".jitguard.toml": setting})
    result = watched.jitguard("score")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no rule 'undo-fix'; the rules are" in result.stderr


def test_leaving_a_watched_folder_is_touching_it(watched):
    watched.stage({"auth/login.c": None, "login.c": logic(3)})
    [finding] = watched.json("score")["changes"][0]["findings"]
    assert (finding["path"], finding["message"]) == ("login.c", "renames a watched file")


@pytest.mark.parametrize(
    ("options", "rules", "status"),
    [
        (["--depth=2"], "watched-path,still-referenced", 0),
        (["--depth=2"], "watched-path,undoes-fix", 2),
        (["--depth=3", "--filter=blob:none"], "watched-path", 0),
        (["--depth=3", "--filter=blob:none"], "still-referenced", 0),  # it removes nothing
    ],
)
def test_partial_history_fails_only_the_rules_that_need_it(repo, tmp_path, options, rules, status):
    for number in range(4):
        repo.commit({f"f{number}.c": logic(2, f"f{number}")})
    result = repo.clone(tmp_path / "clone", *options).jitguard("score", "HEAD", "--fail-on", rules)
    assert result.returncode == status
    assert (f"no answer for fail-on = {rules.split(',')[-1]} in" in result.stderr) == bool(status)


def test_a_finding_does_not_make_the_hook_call_unread_code_low(watched):
    watched.stage({"big.c": "f();\n" * (1 << 20)})
    shown = watched.jitguard("hook", "pre-commit").stdout
    assert " of 100 in what was read" in shown and "no finding" not in shown
