"""What the default model is told: a row of numbers and some hashed words for each hunk of logic.

No input reads the change's own message, a date, or the length of the history.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jitguard.features import context
from jitguard.features.metrics import Metrics
from jitguard.features.shape import SHAPE_INPUTS, Wording, shape_rows
from jitguard.features.words import KINDS, kind_number, packed_buckets, words_of
from jitguard.git.change import Change
from jitguard.git.process import encode
from jitguard.history.past import Past
from jitguard.source.logic import Logic, find_logic

HUNK_LIMIT = 2000  # in a larger change, only the largest hunks are scored
BAGS = ("new words", "gone words", "path")
_WORD_LIMIT = 64  # in each bag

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
_COUNTS = [f"{token}_{side}" for side in ("added", "deleted") for token in _TOKENS]
INPUTS = [*SHAPE_INPUTS, *_COUNTS, *context.FILE_INPUTS, *context.CHANGE_INPUTS]
COLUMN = {name: number for number, name in enumerate(INPUTS)}


class HunkFeatures(NamedTuple):
    logic: list[Logic]
    rows: np.ndarray  # a row of INPUTS for each of `logic`
    words: np.ndarray  # buckets, bag after bag, hunk after hunk
    bag_sizes: np.ndarray  # a row of BAGS for each of `logic`
    unread_files: int
    unscored_hunks: int
    formatting_hunks: int


def hunk_features(change: Change, past: Past, metrics: Metrics) -> HunkFeatures:
    content = find_logic(change)
    scored = content.logic
    if len(scored) > HUNK_LIMIT:
        scored = sorted(scored, key=lambda logic: -len(logic.new))[:HUNK_LIMIT]
    wordings = list(map(Wording, scored))
    rows = np.empty((0, len(INPUTS)), np.float32)
    if scored:
        groups = (
            shape_rows(scored, wordings, content.copies),
            _token_counts(scored, wordings),
            context.file_rows(change, past, scored),
            context.change_row(change, past, metrics, content)[None].repeat(len(scored), 0),
        )
        rows = np.concatenate(groups, axis=1, dtype=np.float32, casting="unsafe")
    bags: list[bytes] = []
    for logic, words in zip(scored, wordings, strict=True):
        path = encode(change.files[logic.file_number].path.rpartition(".")[0])
        bags += map(_bag, (words.new, words.gone, words_of(path)[-3:]))
    return HunkFeatures(
        scored,
        rows,
        np.frombuffer(b"".join(bags), np.uint16),
        np.fromiter(map(len, bags), np.int64, len(bags)).reshape(-1, len(BAGS)) // 2,
        content.unread_files,
        len(content.logic) - len(scored),
        content.formatting_hunks,
    )


def _token_counts(scored: list[Logic], wordings: list[Wording]) -> np.ndarray:
    sides = []
    for logic, each in zip(scored, wordings, strict=True):
        for code, words in ((logic.added_code, each.added), (logic.deleted_code, each.deleted)):
            signs = code.text.translate(_SIGN_NUMBERS, _NOT_SIGNS)
            sides.append(bytes(map(kind_number, words)) + signs)
    width = len(_TOKENS)
    cells = np.arange(0, len(sides) * width, width).repeat(list(map(len, sides)))
    cells += np.frombuffer(b"".join(sides), np.uint8)
    return np.bincount(cells, minlength=len(sides) * width).reshape(len(scored), -1)


def _bag(words: Sequence[bytes]) -> bytes:
    return b"".join(map(packed_buckets, words[:_WORD_LIMIT]))
