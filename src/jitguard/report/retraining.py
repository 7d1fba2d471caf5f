"""The old model against the new one."""

from typing import Any

from jitguard.report import terminal

_MEASURES = {"auc": "AUC", "top_tenth": "Bugs in the top 10%", "auc_within_size": "AUC within size"}


def print_comparison(document: dict[str, Any]) -> None:
    from rich import box
    from rich.table import Column, Table

    trained, compared = document["trained"], document["compared"]
    names = {
        "new": "New",
        "old": f"Old ({document['old_model']})",
        "lines_added": "Sort by lines added",
    }
    columns = [Column(heading, justify="right") for heading in _MEASURES.values()]
    table = Table("Model", *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key, name in names.items():
        figures = document["comparison"][key]
        cells = ("-" if figures[m] is None else f"{figures[m]:.3f}" for m in _MEASURES)
        table.add_row(terminal.text(name), *cells)
    console = terminal.console()
    console.print(
        f"Trained on {trained['commits']:,} commits up to {trained['until']}. Compared on "
        f"{compared['commits']:,} newer ones, {compared['later_fixed']:,} of them later fixed.\n"
    )
    console.print(table)
