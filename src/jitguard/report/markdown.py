"""Pieces of Markdown.

Repository text goes into code spans: no escape keeps GitHub from linking an @name or a #number.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from jitguard.report.plain import visible

_LONGEST_PATH, _LONGEST_SUBJECT = 300, 100
_INERT_WORD = re.compile(r"\(?([A-Za-z']*|[0-9,]+%?|\d{4}-\d\d-\d\d|[0-9a-f]{7})")
_WORD_OR_QUOTE = re.compile(r'".*"[^ ]*|[^ ]+')  # to the last mark, as a subject may hold some
_IN_BACKTICKS = re.compile("`[^`]+`")


def write_blocks(blocks: Iterable[str], stream: TextIO) -> None:
    print("\n\n".join(blocks), file=stream)


def table(headings: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The columns whose headings are in `figures` are aligned to the right."""
    rule = "|".join("--:" if heading in figures else "---" for heading in headings)
    return "\n".join([row(headings), f"|{rule}|", *map(row, rows)])


def row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def notes(sentences: Iterable[str]) -> list[str]:
    return [f"Note: {prose(sentence)}." for sentence in sentences]


def small_print(text: str) -> str:
    return f"<sub>{text}</sub>"


def code_block(lines: Sequence[str], language: str) -> str:
    fence = _fence("\n".join(lines), shortest=3)
    return "\n".join([fence + language, *lines, fence])


def code(text: str, longest: int = _LONGEST_PATH) -> str:
    """`text` as a code span that nothing in it can end."""
    text = visible(text[: longest + 1])
    if len(text) > longest:
        text = f"{text[: longest - 3]}..."
    if not text.strip():
        return ""
    fence = _fence(text, shortest=1)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""  # Markdown strips one a side
    return f"{fence}{padding}{text}{padding}{fence}"


def code_in_cell(text: str, longest: int = _LONGEST_PATH) -> str:
    # Renderers disagree on whether a pipe after two backslashes ends the cell.
    return code(text.replace("\\|", "\\\\x7c"), longest).replace("|", "\\|")


def subject_in_cell(subject: str) -> str:
    return code_in_cell(subject, _LONGEST_SUBJECT)


def prose(sentence: str) -> str:
    """A sentence that may quote the repository: all but plain words and numbers become code."""
    words = []
    for word in _WORD_OR_QUOTE.findall(sentence):
        stem = word.rstrip(").,:;")
        name = stem[1:-1] if _IN_BACKTICKS.fullmatch(stem) else stem
        words.append(word if _INERT_WORD.fullmatch(stem) else code(name) + word[len(stem) :])
    return " ".join(words)


def _fence(text: str, shortest: int) -> str:
    """More backticks than `text` has in a row."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)
