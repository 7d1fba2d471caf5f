"""What rich draws for a `Screen`: tables whose cells fold where it is narrow, and coloured code."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from jitguard.report.terminal import Screen


def table(
    screen: Screen, headings: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1
) -> list[str]:
    """Columns of `names`, and then of numbers. The cells are as the screen paints them."""
    columns = [
        Column(heading, justify="left" if number < names else "right", overflow="fold")
        for number, heading in enumerate(headings)
    ]
    grid = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for row in rows:
        grid.add_row(*map(Text.from_ansi, row))
    return [line.replace("─", screen.paint("─")) for line in _drawn(screen, grid, screen.width)]


def code(screen: Screen, lines: Sequence[str], path: str, width: int) -> list[list[str]]:
    """The rows that each line takes."""
    texts: Iterable[Text] = map(Text, lines)
    if screen.has_colour:
        from rich.syntax import Syntax  # it loads Pygments

        whole = "".join(f"{line}\n" for line in lines)
        syntax = Syntax(whole, Syntax.guess_lexer(path), theme="ansi_dark")
        texts = syntax.highlight(whole).split(allow_blank=True)
    return [_drawn(screen, text, width) for text in texts]


def _drawn(screen: Screen, drawing: RenderableType, width: int) -> list[str]:
    console = Console(
        file=(page := io.StringIO()),
        width=width,
        color_system="standard" if screen.has_colour else None,
        force_terminal=False,
        legacy_windows=False,
        markup=False,
    )
    console.print(drawing, overflow="fold")
    return page.getvalue().splitlines()
