"""Lines for a terminal, as strings. Whatever a `Screen` paints, wraps or cuts is safe to show.

Loading rich would add a tenth to a hook's time, so it serves only `drawing` and `progress`.
"""

import contextlib
import os
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, takewhile
from typing import TextIO

from jitguard.report.plain import visible

_NARROWEST, _USUAL_WIDTH = 40, 80
_COLOURS = "black", "red", "green", "yellow", "blue", "magenta", "cyan"
_CODES = {"bold": 1, "dim": 2} | {name: code for code, name in enumerate(_COLOURS, 30)}
_PAINT = re.compile("\x1b\\[[0-9;]*m")
_IN_ASCII = str.maketrans({"±": "+-", "─": "-", "…": "..."})


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self.width = max(_NARROWEST, _columns() or _USUAL_WIDTH)
        self.has_colour = _has_colour(stream)
        self.is_ascii = not (stream.encoding or "utf").lower().startswith("utf")
        self._stream = stream

    def show(self, lines: Iterable[str]) -> None:
        self._stream.write("".join(f"{line.rstrip()}\n" for line in lines))
        self._stream.flush()

    def paint(self, text: str, style: str = "") -> str:
        """`style` is such as "bold red"."""
        text = visible(text).translate(_IN_ASCII) if self.is_ascii else visible(text)
        if not (self.has_colour and style and text):
            return text
        return f"\x1b[{';'.join(str(_CODES[word]) for word in style.split())}m{text}\x1b[0m"

    def wrapped(self, text: str, style: str = "", indent: int = 0, hanging: int = 0) -> list[str]:
        room, under = max(self.width - indent, _NARROWEST // 2), " " * hanging
        rows = textwrap.wrap(
            self.paint(text), room, subsequent_indent=under, break_on_hyphens=False
        )
        return [" " * indent + self.paint(row, style) for row in rows]

    def listed(self, parts: Iterable[str], style: str = "", between: str = "  ") -> list[str]:
        """Indented, and broken only between the parts, so that a name stays whole."""
        rows: list[str] = []
        for part in map(self.paint, parts):
            if rows and width_of(f"  {rows[-1]}{between}{part}") <= self.width:
                rows[-1] += between + part
            else:
                rows.append(part)
        return [line for row in rows for line in self.wrapped(row, style, indent=2)]

    def cut(self, start: str, text: str, style: str = "") -> str:
        """The `start` of a line, which may be painted, and as much of the text as fits after it."""
        text, room = self.paint(text[: 2 * self.width]), self.width - width_of(start)
        if width_of(text) > room:
            ellipsis = self.paint("…")
            ends = takewhile(lambda end: end <= room - len(ellipsis), accumulate(map(_cells, text)))
            kept = text[: len(list(ends))].rstrip()
            text = kept and kept + ellipsis
        return start + self.paint(text, style)

    def shortened(self, path: str) -> str:
        """Without as many leading folders as it takes to fit, with an indent."""
        prefix, path = "", visible(path)
        while width_of(f"  {prefix}{path}") > self.width and "/" in path:
            prefix, path = self.paint("…/"), path.partition("/")[2]
        return self.paint(prefix + path, "cyan")


def width_of(line: str) -> int:
    text = _PAINT.sub("", line)
    return len(text) if text.isascii() else sum(map(_cells, text))


def apart(*sections: Iterable[str]) -> list[str]:
    """With a blank line between those that have any."""
    return [line for lines in map(list, sections) if lines for line in ("", *lines)][1:]


def _cells(letter: str) -> int:
    if unicodedata.combining(letter):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1


def _columns() -> int:
    """Any of the three streams may be the terminal, as in `jitguard score | less`."""
    asked = os.environ.get("COLUMNS", "")
    columns = int(asked) if asked.isdecimal() else 0
    for descriptor in 1, 2, 0:
        with contextlib.suppress(OSError):
            columns = columns or os.get_terminal_size(descriptor).columns
    return columns


def _has_colour(stream: TextIO) -> bool:
    """The old console of Windows, which sets neither TERM nor WT_SESSION, would print the codes."""
    kind = os.environ.get("TERM") or os.environ.get("WT_SESSION") or "dumb"
    is_wanted = os.environ.get("FORCE_COLOR") or (stream.isatty() and kind != "dumb")
    return bool(is_wanted) and not os.environ.get("NO_COLOR")
