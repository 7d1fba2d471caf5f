"""The code in a Jupyter notebook, and where it stands in the file."""

import json
import re
from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.source.own_lines import replace_lines

# An unclosed string runs to the end, so that the search does not start again inside it.
_STRING = r'(?s)"(?:[^"\\]++|\\.)*+"?(?P<key>\s*+:)?'


class CellLine(NamedTuple):
    number: int  # the line of the .ipynb file that holds it, from 1
    text: bytes  # as the cell shows it, without the line's end
    cell: int  # which of the code cells, from 0


def narrow_to_code(file: ChangedFile) -> None:
    """Make a changed notebook a change to its code alone. One that is damaged stays as it is."""
    before, after = file.content_before(), file.content_after()
    old, new = (code_cells(content) if content else [] for content in (before, after))
    if old is None or new is None or before is None or after is None:
        return
    replace_lines(file, [line.text for line in old], [line.text for line in new])
    file.numbers = [line.number for line in new]


def code_cells(content: bytes) -> list[CellLine] | None:
    """The lines of its code cells, in order. None if it is no notebook."""
    try:
        text = content.decode("utf-8-sig", errors="replace")
        sources = _sources(json.loads(_numbered(text)))
    except (ValueError, RecursionError):
        return None
    if sources is None:
        return None
    return [line for cell, source in enumerate(sources) for line in _lines(source, cell)]


def _numbered(text: str) -> str:
    """The JSON with each string value led by its line number, which `json` does not tell."""
    number, counted_to = 1, 0

    def lead(match: re.Match[str]) -> str:
        nonlocal number, counted_to
        if match["key"]:
            return match[0]
        number += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        return f'"{number}:{match[0][1:]}'

    return re.sub(_STRING, lead, text)


def _sources(notebook: object) -> list[list[str]] | None:
    """Each code cell's numbered strings."""
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:  # formats 4 and 3
            if not all(isinstance(cell, dict) for cell in cells):
                return None
        case _:
            return None
    sources = []
    for cell in cells:
        if str(cell.get("cell_type")).partition(":")[2] == "code":
            source = cell.get("source", cell.get("input", []))
            parts = source if isinstance(source, list) else [source]
            if not all(isinstance(part, str) for part in parts):
                return None
            sources.append(parts)
    return sources


def _lines(source: list[str], cell: int) -> list[CellLine]:
    """A string may hold several lines, or only a part of one."""
    lines: list[CellLine] = []
    is_open = False
    for part in source:
        number, _, text = part.partition(":")
        for piece in text.encode(errors="replace").splitlines(keepends=True):
            code = piece.rstrip(b"\r\n")
            if is_open:
                lines[-1] = lines[-1]._replace(text=lines[-1].text + code)
            else:
                lines.append(CellLine(int(number), code, cell))
            is_open = code == piece
    return lines
