"""A retrained class model beside the bundled one and the baselines."""

from typing import Any

from jitguard.report import terminal

_MEASURES = {"auc": "AUC", "f1": "F1", "average_precision": "Average precision"}


def print_class_training(document: dict[str, Any]) -> None:
    from rich import box
    from rich.table import Column, Table

    columns = [Column(heading, justify="right") for heading in _MEASURES.values()]
    table = Table("Method", *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for method, figures in document["validation"].items():
        table.add_row(method.capitalize(), *(f"{figures[measure]:.3f}" for measure in _MEASURES))
    trained, tested = document["trained_on"], document["tested_on"]
    console = terminal.console()
    console.print(
        f"Trained on {trained['revisions']:,} class revisions. Compared on "
        f"{tested['revisions']:,} newer ones, {tested['later_fixed']:,} of them later fixed.\n"
    )
    console.print(table)
