"""Lines for a terminal, as strings. Whatever a `Screen` paints, wraps or cuts is safe to show."""

import re
from collections.abc import Iterable
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.style import Style
from rich.text import Text

from jitguard.report.plain import visible

_NARROWEST, _USUAL_WIDTH = 40, 80
_PAINT = re.compile("\x1b\\[[0-9;]*m")
_IN_ASCII = str.maketrans({"±": "+-", "─": "-", "…": "..."})


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._console = stream, (console := Console(file=stream))
        self.width = max(_NARROWEST, console.width or _USUAL_WIDTH)
        # The old console of Windows would print the codes.
        self.has_colour = bool(console.color_system) and not (
            console.no_color or console.legacy_windows
        )
        self.is_ascii = console.options.ascii_only

    def show(self, lines: Iterable[str]) -> None:
        self._stream.write("".join(f"{line.rstrip()}\n" for line in lines))
        self._stream.flush()

    def paint(self, text: str, style: str = "") -> str:
        """`style` is such as "bold red"."""
        text = visible(text).translate(_IN_ASCII) if self.is_ascii else visible(text)
        return Style.parse(style).render(text) if self.has_colour else text

    def wrapped(self, text: str, style: str = "", indent: int = 0, hanging: int = 0) -> list[str]:
        if not text.strip():
            return []
        room = max(self.width - indent - hanging, _NARROWEST // 2)
        rows = (row.plain.rstrip() for row in Text(self.paint(text)).wrap(self._console, room))
        first, *others = (self.paint(row, style) for row in rows)
        return [" " * indent + first, *(" " * (indent + hanging) + row for row in others)]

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
            kept = set_cell_size(text, max(0, room - len(ellipsis))).rstrip()
            text = kept and kept + ellipsis
        return start + self.paint(text, style)

    def shortened(self, path: str) -> str:
        """Without as many leading folders as it takes to fit, with an indent."""
        prefix, path = "", visible(path)
        while width_of(f"  {prefix}{path}") > self.width and "/" in path:
            prefix, path = self.paint("…/"), path.partition("/")[2]
        return self.paint(prefix + path, "cyan")


def width_of(line: str) -> int:
    return cell_len(_PAINT.sub("", line))


def apart(*sections: Iterable[str]) -> list[str]:
    """With a blank line between those that have any."""
    return [line for lines in map(list, sections) if lines for line in ("", *lines)][1:]
