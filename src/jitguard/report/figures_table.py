"""A table of figures for a terminal. It stands apart, as a hook need not load rich's tables."""

from rich import box
from rich.table import Column, Table


def figures_table(first: str, *headings: str) -> Table:
    """A column of names, and then columns of numbers."""
    columns = [Column(heading, justify="right", overflow="fold") for heading in headings]
    names = Column(first, overflow="fold")
    return Table(names, *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
