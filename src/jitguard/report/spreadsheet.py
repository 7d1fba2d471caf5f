"""CSV in which repository text cannot become a formula or a terminal escape."""

import csv
import sys
from collections.abc import Iterable, Sequence

from jitguard.report.plain import visible

_FORMULA_STARTS = ("=", "+", "-", "@")


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Quoted, so that a spreadsheet that splits on semicolons finds no formula after one.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    print(",".join(header))
    writer.writerows([_cell(value) for value in row] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
