"""The CSV of a data set, whose numbers may have decimal commas and thousands separators."""

import itertools
import re
from collections.abc import Collection, Sequence

import numpy as np

from jitguard.errors import JitguardError
from jitguard.labels.tables import Table, column_key, find_table

_WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_GROUP_MARKS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_NUMBER = {  # by decimal mark
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other}{_GROUP_MARKS}]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", other + _GROUP_MARKS) for mark, other in (".,", ",.")}


def read_table(content: bytes, name: str, known: Collection[str]) -> Table:
    """As `find_table`, for a file that must hold one."""
    table = find_table(content, name, known)
    if table is None:
        raise JitguardError(f"{name} has no header row with any of: {', '.join(known)}")
    return table


def numbers_in(table: Table, columns: Sequence[str]) -> dict[str, np.ndarray]:
    """These columns as finite numbers.

    Whether 1,234 is a thousand follows from the rest of its column, or else from the others.
    """
    for column in columns:
        if table.header.count(column_key(column)) > 1:
            raise JitguardError(f"{table.name}, row {table.header_row}: two columns '{column}'")
    cells = {column: table.texts(column) for column in columns}
    distinct = set(itertools.chain(*cells.values()))
    point, comma = ({cell: _number(cell, mark) for cell in distinct} for mark in ".,")

    def votes_for_comma(texts: Collection[str]) -> int:
        return sum((point[cell] is None) - (comma[cell] is None) for cell in texts)

    numbers, overall = {}, votes_for_comma(distinct)
    for column, texts in cells.items():
        votes = votes_for_comma(texts) or overall
        values = comma if votes > 0 else point
        for index, cell in enumerate(texts):
            if values[cell] is None:
                raise table.error(index, f"{column} is {cell[:40]!r}, not a number")
            if not votes and comma[cell] not in (None, point[cell]):
                doubt = "which reads two ways: save it without thousands separators"
                raise table.error(index, f"{column} is {cell!r}, {doubt} or with 4 decimals")
        numbers[column] = np.array([values[cell] for cell in texts])
    return numbers


def _number(cell: str, decimal_mark: str) -> float | None:
    cell = _WORDS.get(cell.lower(), cell)
    if not _NUMBER[decimal_mark].fullmatch(cell):
        return None
    value = float(cell.translate(_PLAIN[decimal_mark]))
    return value if abs(value) < float("inf") else None
