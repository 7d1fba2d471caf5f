"""A backtest as JSON, and for a terminal."""

from typing import TextIO

from jitguard.backtest.run import Backtest
from jitguard.report import terminal
from jitguard.report.backtest.parts import parts
from jitguard.report.figures_table import figures_table
from jitguard.report.plain import as_json, write_json
from jitguard.report.score.document import report_header


def write_document(backtest: Backtest, stream: TextIO) -> None:
    header = report_header(backtest.report)
    del header["ranked_among"]  # it differs from commit to commit
    outcome = as_json(backtest.gating or {}) | as_json(backtest.outcome or {"verdict": None})
    lists = as_json({"skipped": backtest.report.skipped, "commits": backtest.commits})
    write_json(header | as_json(backtest.coverage) | outcome | lists, stream)


def write_table(backtest: Backtest, stream: TextIO) -> None:
    console = terminal.console(stream)
    console.width = min(console.width, 100)
    plus_or_minus = "+-" if console.options.ascii_only else "±"
    for number, (headline, paragraphs, sections) in enumerate(parts(backtest)):
        if number:
            console.print()
        console.print(terminal.text(headline, "bold"))
        for paragraph in paragraphs:
            console.print("", terminal.text(paragraph.replace("±", plus_or_minus)), sep="\n")
        for headings, rows, note in sections:
            table = figures_table(*headings)
            for row in rows:
                table.add_row(*(cell.replace("±", plus_or_minus) for cell in row))
            console.print("", table, terminal.text(note, "dim"), sep="\n")


WRITERS = {"table": write_table, "json": write_document}
