"""What lets GitHub code scanning follow an alert as its line moves.

The hash must equal the one that github/codeql-action computes, which warns about any other.
"""

import re
from itertools import accumulate

from jitguard.assess.result import Anchor, Assessment
from jitguard.git.repository import Repository

_WINDOW = 100  # UTF-16 units, from the line's start, without spaces and tabs
_BASE = 37
_END_OF_FILE = "\uffff"


def anchors_of(change: Assessment, repository: Repository) -> dict[tuple[str, int], Anchor]:
    anchors = {}
    told = [*map(change.place_of, change.findings), *map(change.place_of, change.at_stake)]
    for place in (*change.places, *told):
        version = change.commit or ":0"  # the index
        content = next(repository.objects([f"{version}:{place.path}"])) or b""
        lines = re.split(r"\r?\n", content.decode(errors="replace"))
        # A deletion at the top of a file is at line 0, and a deleted file has no lines at all.
        start, end = max(1, place.start), max(1, place.end)
        lines += [""] * (end - len(lines))
        anchors[place.path, place.start] = Anchor(line_hash(lines, start), len(lines[end - 1]))
    return anchors


def line_hash(lines: list[str], number: int) -> str:
    """For a line, counted from 1: its window's hash, and which of the equal windows it is."""
    dense = [
        f"{line}\n".replace(" ", "").replace("\t", "").encode("utf-16-le")
        for line in lines[: number + _WINDOW]
    ]
    text = b"".join(dense)[:-2] + _END_OF_FILE.encode("utf-16-le") + bytes(2 * _WINDOW)
    starts = accumulate(map(len, dense[: number - 1]), initial=0)
    windows = [text[start : start + 2 * _WINDOW] for start in starts]
    window, value = windows[-1], 0
    for low, high in zip(window[::2], window[1::2], strict=True):
        value = (value * _BASE + (high << 8 | low)) % 2**64
    return f"{value:x}:{windows.count(window)}"
