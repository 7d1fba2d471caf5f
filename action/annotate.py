"""Turns jitguard's JSON report, on stdin, into the step's annotations and its output `level`.

It runs in the folder whose settings the report was made with, and is given the report's exit
status. Its own is 2 if the pull request was not assessed, or a gate was not checked.
"""

import contextlib
import json
import os
import sys
from typing import Any

from jitguard.findings.unchecked import SCORE
from jitguard.git.repository import Repository
from jitguard.report.plain import visible
from jitguard.settings import LEVELS, Options, Settings, load_settings, rule_names

_ERROR = 2
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotate(kind: str, message: str, **properties: str) -> None:
    """One workflow command, which nothing in the repository's text can end or extend."""
    pairs = (f"{key}={_escaped(value, _IN_PROPERTY)}" for key, value in properties.items())
    print(f"::{kind} {','.join(pairs)}::{_escaped(message, _IN_MESSAGE)}")


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return visible(text.translate(str.maketrans(escapes)))


def _in_words(stake: dict[str, Any]) -> str:
    fix = f"{'the security fix ' if stake['is_security'] else ''}{stake['commit'][:7]}"
    place = f" in {stake['function']}" if stake["function"] else ""
    tests = f"; tests: {', '.join(stake['tests'])}" if stake["tests"] else ""
    return f'changes code that {fix} wrote{place}: "{stake["subject"]}" ({stake["date"]}){tests}'


def _settings() -> Settings:
    rules = rule_names([os.environ["FAIL_ON"]])
    options = Options(fail_at=os.environ["FAIL_AT"].lower(), fail_on=rules)
    with contextlib.closing(Repository()) as repository:
        return load_settings(repository.files).overruled_by(options)


def main() -> int:
    report, settings, level = json.load(sys.stdin.buffer), _settings(), ""
    failures = [f"not assessed: {skipped['reason']}" for skipped in report["skipped"]]
    for change in report["changes"]:  # the pull request as one change, or none
        level, findings = change["level"], change["findings"]
        for finding in findings:
            kind = "error" if finding["rule"] in settings.fail_on else "warning"
            place = {"file": finding["path"], "line": str(finding["line"])}
            annotate(kind, finding["message"], **place, title=f"jitguard {finding['rule']}")
        for stake in change["at_stake"]:
            place = {"file": stake["path"], "line": str(stake["line"])}
            annotate("notice", _in_words(stake), **place, title="jitguard at-stake")
        if rules := sorted({finding["rule"] for finding in findings} & set(settings.fail_on)):
            annotate("error", f"stopped by fail-on: {', '.join(rules)}", title="jitguard")
        if settings.fail_at and LEVELS.index(level) >= LEVELS.index(settings.fail_at):
            stop = f"stopped by fail-at: this pull request's risk is {level}"
            annotate("error", stop, title="jitguard")
        hidden = [gap["what"] for gap in change["unchecked"] if SCORE in gap["checks"]]
        if hidden and not change["is_scored"]:
            failures.append(f"not assessed: {'; '.join(hidden)}")
        if level == "low" and (hidden or (change["unread"] and not change["is_scored"])):
            level = ""  # where a report says "unread"
    if sys.argv[1] == str(_ERROR) and not failures:
        failures.append("a gate could not be checked: the log says why")
    for failure in failures:
        annotate("error", failure, title="jitguard")
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        print(f"level={level}", file=outputs)
    return _ERROR if failures else 0


if __name__ == "__main__":
    sys.exit(main())
