"""`jitguard retrain`: its options, and which of its three jobs they ask for."""

import importlib.util
from pathlib import Path

import click
from click.core import ParameterSource

from jitguard.commands import options
from jitguard.errors import JitguardError, needing_extra

_PATH = click.Path(path_type=Path)
_KAMEI_OPTIONS = ["--protocol", "--target", "--html"]


@click.command()
@click.option(
    "--kamei",
    "sources",
    type=_PATH,
    metavar="DATA",
    multiple=True,
    help="Train and validate NNR, the neural network of Qiao and Wang, on change metrics: "
    "Kamei's jit.zip, a folder or a CSV file. May be repeated.",
)
@click.option("--classes", is_flag=True, help="Train the class model on this repository.")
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
@options.html("With --kamei: a page with plots.")
@options.output_format("table", "json")
def retrain(
    sources: tuple[Path, ...],
    classes: bool,
    protocol: str,
    target: str,
    seed: int,
    out: Path | None,
    fixes_files: tuple[Path, ...],
    html: Path | None,
    output: str,
) -> None:
    """Fit the model to this repository, and adopt it if it is better.

    Better means a higher AUC, beyond noise: more often, a later-fixed commit outranks another.

    \b
    Examples:
      jitguard retrain --fixes bugs.csv
      jitguard retrain --classes --fixes bugs.csv
      jitguard retrain --kamei jit.zip --html validation.html
    """
    if importlib.util.find_spec("torch") is None:  # it takes seconds to import, so only look
        with needing_extra("train"):
            import torch  # noqa: F401
    if sources:
        _refuse(["--classes", "--fixes"], "with --kamei")
        from jitguard.commands.retrain import kamei

        kamei.run(sources, protocol, target, seed, out, html, output)
    elif classes:
        _refuse(_KAMEI_OPTIONS, "with --classes")
        with needing_extra("train"):
            from jitguard.commands.retrain.classes import run
        run(fixes_files, seed, out, output)
    else:
        _refuse(_KAMEI_OPTIONS, "without --kamei")
        with needing_extra("train"):
            from jitguard.commands.retrain.default import run
        run(fixes_files, seed, out, output)


def _refuse(flags: list[str], mode: str) -> None:
    """Refuse any of these options that was given."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.opts[0] in flags and source is ParameterSource.COMMANDLINE:
            raise JitguardError(f"{option.opts[0]} has no meaning {mode}")
