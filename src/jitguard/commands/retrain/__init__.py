"""`jitguard retrain`: its options, and which of its three jobs they ask for."""

import importlib.util
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from jitguard import training
from jitguard.commands import options
from jitguard.commands.retrain import classes, default, kamei
from jitguard.errors import JitguardError

_PATH = click.Path(path_type=Path)


@click.command()
@click.option(
    "--kamei",
    "sources",
    type=_PATH,
    metavar="DATA",
    multiple=True,
    help="Train and validate the paper's network on Kamei's jit.zip, a folder or a CSV file. "
    "May be repeated.",
)
@click.option("--classes", is_flag=True, help="Train the class model on this repository's Java.")
@click.option(
    "--protocol",
    type=click.Choice(["10-fold", "time", "cross-project"], case_sensitive=False),
    default="10-fold",
    show_default=True,
    help="With --kamei: how to split the data for validation.",
)
@click.option(
    "--target",
    type=click.Choice(["label", "density"], case_sensitive=False),
    default="label",
    show_default=True,
    help="With --kamei: what the validated networks learn. The paper's text has the label, its "
    "authors' code defects per line.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="NUMBER",
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)
@click.option(
    "--out", type=_PATH, metavar="FOLDER", help="Write the model here, and leave it inactive."
)
@options.fixes
@click.option("--html", type=_PATH, metavar="FILE", help="With --kamei: a page with plots.")
@options.output_format("table", "json")
def retrain(**given: Any) -> None:
    """Fit the model to this repository, and adopt it if it is better.

    \b
    Examples:
      jitguard retrain --fixes bugs.csv
      jitguard retrain --classes --fixes bugs.csv
      jitguard retrain --kamei jit.zip --html validation.html
    """
    if importlib.util.find_spec("torch") is None:
        raise training.missing_extra("train")
    if given["sources"]:
        _call(kamei.run, "with --kamei", given)
    elif given["classes"]:
        _call(classes.run, "with --classes", given)
    else:
        _call(default.run, "without --kamei", given)


def _call(job: Callable[..., None], mode: str, given: dict[str, Any]) -> None:
    """Run a job with the options that it takes, refusing any other that was given."""
    context, taken = click.get_current_context(), inspect.signature(job).parameters
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in taken and source is ParameterSource.COMMANDLINE:
            raise JitguardError(f"{option.opts[0]} has no meaning {mode}")
    job(**{name: given[name] for name in taken})
