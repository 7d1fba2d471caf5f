"""The classes whose design is decaying fastest, in each format of `hotspots`."""

from typing import TextIO

from jitguard.classes.decay import Decay, Decaying
from jitguard.report import markdown
from jitguard.report.classes import sparkline, title
from jitguard.report.hotspots.phrases import beyond_top
from jitguard.report.markdown import code_in_cell
from jitguard.report.plain import as_json, write_diagnostic, write_json
from jitguard.report.spreadsheet import write_csv
from jitguard.report.terminal import Screen

_LEGEND = "Each figure is a year's gain. Complexity counts methods and their branches."


def write_table(found: Decaying, top: int | None, stream: TextIO) -> None:
    screen, lines = Screen(stream), []
    for one in found.classes[:top]:
        gains = f"{one.complexity_gained:>+10,}  {one.links_gained:>+12,}"
        name = screen.paint(title(one.name, one.path), "cyan")
        lines.append(f"{gains}  {name}  {sparkline(screen, one.complexity)}")
        lines += screen.wrapped(one.summary, indent=4)
        lines.append(screen.paint(f"    {one.path}:{one.line}", "dim"))
    lines += (screen.paint(f"    {line}", "dim") for line in beyond_top(len(found.classes), top))
    if lines:
        heading = screen.paint("Complexity  Dependencies  Class", "bold")
        screen.show([heading, *lines, "", *screen.wrapped(_LEGEND, "dim")])


def write_document(found: Decaying, top: int | None, stream: TextIO) -> None:
    write_json({"schema": 1, **as_json(found._replace(classes=found.classes[:top]))}, stream)


def write_rows(found: Decaying, top: int | None, stream: TextIO) -> None:
    header = [name for name in Decay._fields if name != "complexity"]
    write_csv(header, ([getattr(one, n) for n in header] for one in found.classes[:top]), stream)


def write_markdown(found: Decaying, top: int | None, stream: TextIO) -> None:
    blocks = ["### jitguard: decaying classes"]
    if found.classes:
        figures, rows = ("Complexity", "Dependencies"), map(_cells, found.classes[:top])
        blocks.append(markdown.table(("Class", *figures, "What happened"), figures, rows))
        blocks.append(markdown.small_print(_LEGEND))
    markdown.write_blocks(blocks + markdown.notes(found.notes), stream)


def _cells(one: Decay) -> tuple[str, ...]:
    name, place = map(code_in_cell, (title(one.name, one.path), f"{one.path}:{one.line}"))
    return (
        f"{name} in {place}",
        f"{one.complexity_gained:+,}",
        f"{one.links_gained:+,}",
        one.summary,
    )


def write_lines(found: Decaying, top: int | None, stream: TextIO) -> None:
    for one in found.classes[:top]:
        message = f"{title(one.name, one.path)}: {one.summary}"
        write_diagnostic(one.path, one.line, "note", message, stream)


WRITERS = {
    "table": write_table,
    "json": write_document,
    "csv": write_rows,
    "markdown": write_markdown,
    "line": write_lines,
}
