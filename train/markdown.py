"""Figures as Markdown, for the cards and the docs."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def side_by_side(figures: Iterable[float]) -> str:
    """As in ".712 / .628"."""
    return " / ".join(f"{figure:.3f}".removeprefix("0") for figure in figures)


def with_interval(difference: float, low: float, high: float) -> str:
    """As in "+.013 (-.002 to +.028)"."""
    return f"{difference:+.3f} ({low:+.3f} to {high:+.3f})".replace("0.", ".")
