"""What the default model is told: a row of numbers and some hashed words for each hunk of logic.

No input reads the change's own message, a date, or the length of the history.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from jitguard.change import Change
from jitguard.features import context
from jitguard.features.logic import Logic, find_logic
from jitguard.features.metrics import Metrics
from jitguard.features.words import KINDS, kind_number, packed_buckets, words_of
from jitguard.git import encode
from jitguard.history.past import Past

HUNK_LIMIT = 2000  # in a larger change, only the largest hunks are scored
BAGS = ("new words", "gone words", "path")
_WORD_LIMIT = 64  # in each bag
_FAR = 200  # lines between hunks

_SIGNS = {
    "calls": b"(",
    "indexing": b"[",
    "equals": b"=",
    "members": b".",
    "strings": b'"',
    "angles": b"<",
    "pluses": b"+",
    "minuses": b"-",
    "stars": b"*",
    "ampersands": b"&",
    "bars": b"|",
    "negations": b"!",
    "annotations": b"@",
    "directives": b"#",
}
_SIGN_NUMBERS = bytes.maketrans(
    b"".join(_SIGNS.values()), bytes(range(len(KINDS), len(KINDS) + len(_SIGNS)))
)
_NOT_SIGNS = bytes(set(range(256)) - set(b"".join(_SIGNS.values())))
_TOKENS = (*KINDS, *_SIGNS)
_SHAPE = (
    *("added", "deleted", "new_lines", "gone_lines", "blank_lines", "repeated_lines"),
    *("distinct_words", "new_words", "gone_words", "unseen_words", "same_edits"),
    *("indent", "indent_levels", "line", "gap", "new_bytes"),
)
INPUTS = [
    *_SHAPE,
    *(f"{token}_{side}" for side in ("added", "deleted") for token in _TOKENS),
    *context.FILE_INPUTS,
    *context.CHANGE_INPUTS,
]
SIZE_INPUTS = [  # those that grow with the hunk
    name
    for name in INPUTS[: len(_SHAPE) + 2 * len(_TOKENS)]
    if name not in ("same_edits", "indent", "indent_levels", "line", "gap")
]
COLUMN = {name: number for number, name in enumerate(INPUTS)}


class HunkFeatures(NamedTuple):
    logic: list[Logic]
    rows: np.ndarray  # a row of INPUTS for each of `logic`
    words: np.ndarray  # buckets, bag after bag, hunk after hunk
    bag_sizes: np.ndarray  # a row of BAGS for each of `logic`
    unread_files: int
    unscored_hunks: int


def hunk_features(change: Change, past: Past, metrics: Metrics) -> HunkFeatures:
    content = find_logic(change)
    scored = content.logic
    if len(scored) > HUNK_LIMIT:
        scored = sorted(scored, key=lambda logic: -len(logic.new))[:HUNK_LIMIT]
    rows = np.empty((len(scored), len(INPUTS)), np.float32)
    bags: list[bytes] = []
    if scored:
        added = [words_of(logic.added_text) for logic in scored]
        deleted = [words_of(logic.deleted_text) for logic in scored]
        edits = list(map(_edit, added, deleted))
        file_start = len(_SHAPE) + 2 * len(_TOKENS)
        change_start = file_start + len(context.FILE_INPUTS)
        rows[:, : len(_SHAPE)] = _shapes(scored, edits, deleted, content.copies)
        rows[:, len(_SHAPE) : file_start] = _token_counts(scored, added, deleted)
        rows[:, file_start:change_start] = context.file_rows(change, past, scored)
        rows[:, change_start:] = context.change_row(change, past, metrics, content)
        for logic, (_, new_words, gone_words) in zip(scored, edits, strict=True):
            path = encode(change.files[logic.file_number].path.rpartition(".")[0])
            bags += map(_bag, (new_words, gone_words, words_of(path)[-3:]))
    return HunkFeatures(
        scored,
        rows,
        np.frombuffer(b"".join(bags), np.uint16),
        np.fromiter(map(len, bags), np.int64, len(bags)).reshape(-1, len(BAGS)) // 2,
        content.unread_files,
        len(content.logic) - len(scored),
    )


_Edit = tuple[int, tuple[bytes, ...], tuple[bytes, ...]]


def _edit(added: list[bytes], deleted: list[bytes]) -> _Edit:
    """How many distinct words a hunk adds, those that it brings in, and those that it drops."""
    after, before = dict.fromkeys(added), dict.fromkeys(deleted)  # sets have no fixed order
    return (
        len(after),
        tuple(filterfalse(before.__contains__, after)),
        tuple(filterfalse(after.__contains__, before)),
    )


def _shapes(
    scored: list[Logic], edits: list[_Edit], deleted: list[list[bytes]], copies: Counter[bytes]
) -> list[tuple]:
    ever_deleted = set(chain(*deleted))
    repeated = {line for line, count in copies.items() if count > 2}
    same_edits = Counter(edit[1:] for edit in edits)  # a rename makes one edit again and again
    shapes = []
    ends: dict[int, int] = {}  # of the last hunk in each file
    for logic, (distinct_words, new_words, gone_words) in zip(scored, edits, strict=True):
        hunk = logic.hunk
        lines = hunk.added[:60] or hunk.deleted[:60]
        indents = {len(line) - len(line.lstrip()) for line in lines}
        deepest = max(indents) * (4 if lines[0].startswith(b"\t") else 1)
        shapes.append(
            (
                len(hunk.added),
                len(hunk.deleted),
                len(logic.new),
                len(logic.gone),
                logic.added.count(b""),
                sum(map(repeated.__contains__, logic.new)) if repeated else 0,
                distinct_words,
                len(new_words),
                len(gone_words),
                len(new_words) - len(ever_deleted.intersection(new_words)),
                same_edits[new_words, gone_words] - 1,
                deepest,
                len(indents),
                hunk.start,
                min(abs(hunk.start - ends.get(logic.file_number, -_FAR)), _FAR),
                sum(map(len, logic.new)),
            )
        )
        ends[logic.file_number] = hunk.end
    return shapes


def _token_counts(
    scored: list[Logic], added: list[list[bytes]], deleted: list[list[bytes]]
) -> np.ndarray:
    sides = []
    for logic, added_words, deleted_words in zip(scored, added, deleted, strict=True):
        for text, words in ((logic.added_text, added_words), (logic.deleted_text, deleted_words)):
            sides.append(bytes(map(kind_number, words)) + text.translate(_SIGN_NUMBERS, _NOT_SIGNS))
    width = len(_TOKENS)
    cells = np.arange(0, len(sides) * width, width).repeat(list(map(len, sides)))
    cells += np.frombuffer(b"".join(sides), np.uint8)
    return np.bincount(cells, minlength=len(sides) * width).reshape(len(scored), -1)


def _bag(words: Sequence[bytes]) -> bytes:
    return b"".join(map(packed_buckets, words[:_WORD_LIMIT]))
