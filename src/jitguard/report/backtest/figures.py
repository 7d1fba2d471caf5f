"""Figures with their margins, and the tables that hold them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from jitguard.backtest.intervals import Measured


class Section(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    note: str


class Part(NamedTuple):
    """One answer, with what it rests on."""

    headline: str
    paragraphs: list[str]
    sections: list[Section]


def shown(figure: Measured, is_share: bool, sign: str = "") -> str:
    value, interval = figure
    if math.isnan(value):
        return "-"
    form = ".0%" if is_share else ".3f"
    margin = f"{max(abs(end - value) for end in interval):{form}}" if interval else "?"
    return f"{value:{sign}z{form}} ±{margin}"


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
