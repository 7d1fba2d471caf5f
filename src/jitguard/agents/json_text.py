"""Writes a changed value into JSON text, and keeps the spelling and layout of all that stays."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACE = " \t\r\n"
_LEAD = re.compile(r'(\s*)("(?:[^"\\]|\\.)*"\s*:\s*|)')


class _Member(NamedTuple):
    space: str  # before it
    label: str  # its key and colon, if it is in an object
    text: str


def rewritten(text: str, before: Any, after: Any) -> str:
    """`before` is what `text` holds. What is added follows the text's indent and line ends."""
    body, indent = text.strip(_SPACE), re.search(r"\n([ \t]+)", text)
    line_end = "\r\n" if "\r\n" in text else "\n"
    edited = _edited(body, before, after, line_end, indent[1] if indent else "  ")
    return text.replace(body, edited, 1)


def _edited(text: str, before: Any, after: Any, space: str, indent: str) -> str:
    if after is before or after == before:
        return text
    if not (before and after):
        return _written(after, space, indent)
    members = list(_members(text))
    space, rows = members[-1].space, []
    if isinstance(after, dict):
        by_key = dict(zip(before, members, strict=True))
        for key, value in after.items():
            if old := by_key.get(key):
                edited = _edited(old.text, before[key], value, old.space, indent)
                rows.append(old.space + old.label + edited)
            else:
                rows.append(f"{space}{json.dumps(key)}: {_written(value, space, indent)}")
    else:
        for value in after:
            old = members[before.index(value)] if value in before else None
            rows.append(old.space + old.text if old else space + _written(value, space, indent))
    return text[0] + ",".join(rows) + text[len(text[:-1].rstrip(_SPACE)) :]


def _members(text: str) -> Iterator[_Member]:
    position, last = 1, len(text[:-1].rstrip(_SPACE))
    while position < last and (lead := _LEAD.match(text, position)):
        _, end = json.JSONDecoder().raw_decode(text, lead.end())
        yield _Member(lead[1], lead[2], text[lead.end() : end])
        position = text.find(",", end) + 1 or last


def _written(value: Any, space: str, indent: str) -> str:
    """On one line, unless its neighbours have lines of their own."""
    if not (margin := re.search(r"\r?\n[ \t]*\Z", space)):
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin[0])
