import io
import json
from urllib.parse import unquote_to_bytes

import pytest

from jitguard.assess.anchors import anchors_of, line_hash
from jitguard.assess.result import Place
from jitguard.findings.unchecked import Unchecked
from jitguard.git.process import encode
from jitguard.git.repository import Repository
from jitguard.report.score import sarif
from tests.histories import quiet_start
from tests.reports import LOGIC, change, finding, report


@pytest.fixture
def run_of(repo):
    def printed(changes, **options):
        for each in changes:
            each.anchors = anchors_of(each, Repository(repo.path))
        stream = io.StringIO()
        sarif.write_sarif(report(changes, **options), stream)
        return checked(stream.getvalue())

    return printed


def checked(text):
    """The one run, once it has all that GitHub code scanning requires."""
    log = json.loads(text)
    [run] = log["runs"]
    assert log["$schema"] and log["version"] == "2.1.0"
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for rule in rules.values():
        for part in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[part]["text"]) <= 1024
    for result in run["results"]:
        assert result["ruleId"] in rules
        assert result["message"]["text"].isprintable()
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        uri, (start, start_column, end, end_column) = where(result)
        assert uri and 1 <= start <= end and 1 <= start_column <= end_column
    return run


def where(result):
    [location] = [entry["physicalLocation"] for entry in result["locations"]]
    names = ("startLine", "startColumn", "endLine", "endColumn")
    return location["artifactLocation"]["uri"], [location["region"][name] for name in names]


def notes(run):
    found = run["invocations"][0]["toolExecutionNotifications"]
    return "\n".join(note["message"]["text"] for note in found)


@pytest.mark.parametrize("staged", [True, False])
def test_the_command_gives_hunks_as_locations(repo, staged):
    quiet_start(repo)
    (repo.stage if staged else repo.commit)({"my pool.py": LOGIC.replace("\n", "\r\n")})
    repo.write({"my pool.py": "an unstaged edit"})
    output = repo.jitguard("score", *["HEAD"] * (not staged), "--format", "sarif").stdout
    [result] = checked(output)["results"]
    lines = LOGIC.split("\n")
    assert where(result) == ("my%20pool.py", [1, 1, 90, len(lines[89]) + 1])
    assert result["level"] == "warning"
    assert result["partialFingerprints"]["primaryLocationLineHash"] == line_hash(lines, 1)


def test_nothing_staged_is_an_empty_run(repo):
    assert checked(repo.jitguard("score", "--format", "sarif").stdout)["results"] == []


@pytest.mark.parametrize("path", ["c:/a#b?c%20.py", "two\nlines.py", "caf\udce9.py", "é\x1b.py"])
def test_any_path_is_a_relative_uri(run_of, path):
    [result] = run_of([change(path=path)])["results"]
    uri, _ = where(result)
    assert unquote_to_bytes(uri) == encode(path)
    assert uri.isascii() and not set(uri) & set(":#? \n")


def test_a_deletion_at_the_top_is_at_line_one(run_of):
    [result] = run_of([change(hunks=[Place("gone.py", 0, 0, 1, 1.0, ["removes 1 line"])])])[
        "results"
    ]
    assert where(result) == ("gone.py", [1, 1, 1, 1])


def test_a_missing_partner_is_a_note_at_any_level_and_stays_text(run_of):
    partner = finding("@ada/[x](1){0}")
    low = change(
        level="low", place_count=0, hunks=[Place("pool.py", 7, 8, 7, 1.0, [])], findings=[partner]
    )
    [result] = run_of([low])["results"]
    assert (result["ruleId"], result["level"]) == ("missing-partner", "note")
    assert result["message"]["text"].startswith(r"`@ada/\[x\](1){{0}}` changed with `pool.py`")
    assert where(result)[1][0] == 7


def test_past_the_limit_it_keeps_the_riskiest_and_says_so(run_of, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 3)
    run = run_of([change(n, probability=n / 10) for n in range(5)])
    assert [result["properties"]["probability"] for result in run["results"]] == [0.4, 0.3, 0.2]
    assert "left out 2 results" in notes(run)


def test_what_has_no_location_is_a_notification(run_of):
    run = run_of([change(hunks=[], unchecked=[Unchecked("7 hunks", ("score",))])], complete=False)
    assert run["results"] == []
    for words in ("1 elevated or high change", "left out 7 hunks", "history is partial"):
        assert words in notes(run)


def test_line_hashes_are_those_of_github():
    # The expected values are from the tests of github/codeql-action.
    assert line_hash([""], 1) == "c129715d7a2bc9a3:1"
    assert line_hash([" a", "b", "  \t\tc", " d"], 2) == "54703d4cd895b18:1"
    repeated = ["Lorem ipsum dolor sit amet."] * 10 + [""]
    assert line_hash(repeated, 6) == "a7f2ff13bc495cf2:6"
    assert line_hash(repeated, 7) == "a7f2ff1481e87703:1"
