"""CSV as spreadsheets and trackers save it: any usual separator, and title rows."""

import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from jitguard.errors import JitguardError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows
_CELL_LIMIT = 16 << 20  # a tracker's export holds whole descriptions


@dataclass(frozen=True)
class Table:
    name: str  # of the file, for messages
    header: list[str]  # each as `column_key` spells it
    header_row: int
    rows: list[list[str]]  # none blank, none shorter than the header
    row_numbers: list[int]  # as a spreadsheet shows them

    def find(self, *names: str) -> str | None:
        """The first of these names that is a column."""
        return next((name for name in names if column_key(name) in self.header), None)

    def require(self, *names: str) -> str:
        if (found := self.find(*names)) is None:
            wanted = " or ".join(map(repr, names))
            raise JitguardError(f"{self.name}, row {self.header_row}: no column {wanted}")
        return found

    def texts(self, column: str) -> list[str]:
        """The cells of the first column of this name."""
        position = self.header.index(column_key(self.require(column)))
        return [row[position].strip() for row in self.rows]

    def error(self, index: int, problem: str) -> JitguardError:
        return JitguardError(f"{self.name}, row {self.row_numbers[index]}: {problem}")


def column_key(name: str) -> str:
    """'Issue key', 'issue_key' and 'IssueKey' are one column."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def text_of(content: bytes, name: str) -> str:
    """UTF-8, or the UTF-16 that PowerShell and spreadsheets write."""
    text = content.decode(json.detect_encoding(content), errors="replace")
    if "\0" in text:
        raise JitguardError(f"{name} is not a text file: save it as CSV")
    return text


def find_table(content: bytes, name: str, known: Collection[str]) -> Table | None:
    """The table under the row that names the most `known` columns; None if no early row does."""
    text = text_of(content, name)
    keys = {column_key(column) for column in known}
    named, header_row, separator = 0, 0, ","
    for candidate in _SEPARATORS:
        for number, row in itertools.islice(_rows(text, candidate, name), _HEADER_WITHIN):
            if (count := len(keys.intersection(map(column_key, row)))) > named:
                named, header_row, separator = count, number, candidate
    if not named:
        return None
    (_, titles), *body = (item for item in _rows(text, separator, name) if item[0] >= header_row)
    body = [(number, row) for number, row in body if row != titles]  # joined exports repeat it
    for number, row in body:
        if "".join(row[len(titles) :]).strip():
            raise JitguardError(f"{name}, row {number}: more cells than the header has columns")
    return Table(
        name,
        header=[column_key(title) for title in titles],
        header_row=header_row,
        rows=[row + [""] * (len(titles) - len(row)) for _, row in body],
        row_numbers=[number for number, _ in body],
    )


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(_CELL_LIMIT)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from ((number, row) for number, row in enumerate(reader, 1) if "".join(row).strip())
    except csv.Error as error:
        raise JitguardError(f"{name}, line {reader.line_num}: {error}") from error
