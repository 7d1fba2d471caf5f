"""The text between JSX tags, which is content although it has no quotes."""

import re
from collections.abc import Iterator

from jitguard.source.lines import MARK, Lines

_TAG_START = rb"<(?=[A-Za-z>])"
_SIGN = rb"\0[^\0]*+\0|</|/>|[{}>]|" + _TAG_START
_AFTER_VALUE = rb"(?<!return)(?<=[\w)\]])\s*\Z"
_MARKER = rb"//|/\*"
_MARKER_BETWEEN_TAGS = rb"(?<![ =])>[^<>{;/]*+/[/*][^<>]*+</"
_CODE, _TAG, _CHILDREN, _CLOSING_TAG = range(4)


def comments_in_text(lines: Lines, written: list[bytes]) -> Iterator[int]:
    """The lines of a file on which a part of that text was taken for a comment."""
    in_text = set(_lines_ending_in_text(lines.text))
    for number, (code, line) in enumerate(zip(lines.split(), written, strict=False)):
        if number in in_text or re.search(_MARKER_BETWEEN_TAGS, line):
            is_cut = len(re.findall(_MARKER, line)) > len(re.findall(_MARKER, code))
            if is_cut and not re.search(rb"\{ ?/\*", line):
                yield number


def _lines_ending_in_text(text: bytes) -> Iterator[int]:
    """Only a closing tag shows that `<T>` began an element, and not a type's parameters."""
    waiting: dict[int, list[int]] = {}  # by depth
    line, done, within = 0, 0, [_CODE]
    for found in _signs(text, within):
        breaks = text.count(b"\n", done, found.start())
        if within[-1] == _CHILDREN:
            waiting.setdefault(len(within), []).extend(range(line, line + breaks))
            if found[0] == b"</":
                yield from waiting.pop(len(within))
        line, done = line + breaks, found.start()


def _signs(text: bytes, within: list[int]) -> Iterator[re.Match[bytes]]:
    """Brackets and the ends of tags. `within` is kept at what is open before each."""
    for found in re.finditer(_SIGN, text):
        sign = found[0]
        if sign.startswith(MARK):
            continue
        ahead = text[max(0, found.start() - 12) : found.start()]
        if sign == b"<" and within[-1] == _CODE and re.search(_AFTER_VALUE, ahead):
            continue  # a comparison, or a type's argument
        yield found
        _follow(within, sign)


def _follow(within: list[int], sign: bytes) -> None:
    place = within[-1]
    if sign == b"{":
        within.append(_CODE)
    elif sign == b"<":
        within.append(_TAG)
    elif (place, sign) == (_TAG, b">"):
        within[-1] = _CHILDREN
    elif (place, sign) == (_CHILDREN, b"</"):
        within[-1] = _CLOSING_TAG
    elif (place, sign) in ((_CODE, b"}"), (_TAG, b"/>"), (_CLOSING_TAG, b">")) and within[1:]:
        within.pop()
