"""Reads lists of fixed bugs: plain text, or a tracker's export as CSV or JSON."""

import re
from collections.abc import Sequence
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.files import read_bounded
from jitguard.labels.issues import Issue, id_in
from jitguard.labels.tables import find_table, text_of
from jitguard.labels.tracker_csv import KNOWN_COLUMNS, issues_in_table
from jitguard.labels.tracker_json import issues_in_json

SIZE_LIMIT = 256 << 20  # of each file

_SEPARATOR = re.compile(r"[\s,;|\"']+")
_COMMENT = re.compile(r"(?:^|\s)#(?!\d).*")


def read_fixed_bugs(paths: Sequence[Path]) -> tuple[list[str], int]:
    """The ids of the closed, fixed bugs in these files, each once, and how many others they list.

    One page of an export may well hold no such bug, so only the files together must.
    """
    issues = [issue for path in paths for issue in _read(read_bounded(path, SIZE_LIMIT), str(path))]
    names = ", ".join(map(str, paths))
    if not issues:
        raise JitguardError(f"found no hash, issue key or issue number in {names}")
    fixed = dict.fromkeys(issue.id for issue in issues if not issue.objection())
    if not fixed:
        raise JitguardError(
            f"found no closed, fixed bug in {names}: "
            f"the first entry, {issues[0].id}, has {issues[0].objection()}"
        )
    return list(fixed), len({issue.id for issue in issues}) - len(fixed)


def _read(content: bytes, name: str) -> list[Issue]:
    text = text_of(content, name)
    if re.match(r"\s*(\{|\[\s*[\]\[{\d\"])", text):
        return list(issues_in_json(text, name))
    issues = []
    for number, line in enumerate(text.splitlines(), 1):
        words = _COMMENT.sub("", line).strip(" \t,;")
        ids = _ids_in(words)
        if words and not ids:
            if name.endswith(".json"):  # let the JSON reader say what is wrong with it
                return list(issues_in_json(text, name))
            if table := find_table(content, name, KNOWN_COLUMNS):
                return list(issues_in_table(table))
            raise JitguardError(
                f"{name}, line {number}: {words[:40]!r} is neither a hash, an issue key "
                "or number, nor a header with a column such as 'Issue key' or 'Bug ID'"
            )
        issues += [Issue(each) for each in ids]
    return issues


def _ids_in(line: str) -> list[str]:
    """A line holds ids alone, or one id and then its title."""
    ids = [id_in(word) for word in _SEPARATOR.split(line, 10_000) if word]
    return [each for each in (ids if all(ids) else ids[:1]) if each]
