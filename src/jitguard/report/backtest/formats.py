"""A backtest as JSON, and for a terminal."""

from typing import TextIO

from jitguard.backtest.run import Backtest
from jitguard.report import drawing
from jitguard.report.backtest.parts import parts
from jitguard.report.plain import as_json, write_json
from jitguard.report.score.formats import report_header
from jitguard.report.terminal import Screen, apart


def write_document(backtest: Backtest, stream: TextIO) -> None:
    header = report_header(backtest.report)
    del header["ranked_among"]  # it differs from commit to commit
    outcome = as_json(backtest.gating or {}) | as_json(backtest.outcome or {"verdict": None})
    lists = as_json({"skipped": backtest.report.skipped, "commits": backtest.commits})
    write_json(header | as_json(backtest.coverage) | outcome | lists, stream)


def write_table(backtest: Backtest, stream: TextIO) -> None:
    screen, sections = Screen(stream), list[list[str]]()
    screen.width = min(screen.width, 100)
    for part in parts(backtest):
        sections += screen.wrapped(part.headline, "bold"), *map(screen.wrapped, part.paragraphs)
        for headings, rows, note in part.sections:
            table = drawing.table(screen, headings, (list(map(screen.paint, row)) for row in rows))
            sections.append(table + screen.wrapped(note, "dim"))
    screen.show(apart(*sections))


WRITERS = {"table": write_table, "json": write_document}
