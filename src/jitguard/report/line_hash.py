"""The fingerprint by which GitHub code scanning follows an alert as its line moves.

It must equal the one that github/codeql-action computes, which warns about any other.
"""

from itertools import accumulate

_WINDOW = 100  # UTF-16 units, from the line's start, without spaces and tabs
_BASE = 37
_END_OF_FILE = "\uffff"


def line_hash(lines: list[str], number: int) -> str:
    """For a line, counted from 1: its window's hash, and which of the equal windows it is."""
    dense = [
        f"{line}\n".replace(" ", "").replace("\t", "").encode("utf-16-le")
        for line in lines[: number + _WINDOW]
    ]
    text = b"".join(dense)[:-2] + _END_OF_FILE.encode("utf-16-le") + bytes(2 * _WINDOW)
    starts = accumulate(map(len, dense[: number - 1]), initial=0)
    windows = [text[start : start + 2 * _WINDOW] for start in starts]
    window, value = windows[-1], 0
    for low, high in zip(window[::2], window[1::2], strict=True):
        value = (value * _BASE + (high << 8 | low)) % 2**64
    return f"{value:x}:{windows.count(window)}"
