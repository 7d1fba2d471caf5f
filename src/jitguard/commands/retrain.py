"""`jitguard retrain`."""

import importlib.util
import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from jitguard import settings, training
from jitguard.commands import options
from jitguard.git import GitError, Repository
from jitguard.report import terminal
from jitguard.report.plain import note, print_json

_PATH = click.Path(path_type=Path)


@click.command()
@click.option(
    "--kamei",
    "sources",
    type=_PATH,
    metavar="DATA",
    multiple=True,
    required=True,
    help="Train and validate the paper's network on Kamei's jit.zip, a folder or a CSV file. "
    "May be repeated.",
)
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
    "--out", type=_PATH, metavar="FOLDER", help="For the model.  [default: .jitguard/kamei]"
)
@click.option("--html", type=_PATH, metavar="FILE", help="Also write a page with plots.")
@options.output_format("table", "json")
def retrain(**given: Any) -> None:
    """Train a model, and validate it.

    \b
    Example:
      jitguard retrain --kamei jit.zip --html validation.html
    """
    if importlib.util.find_spec("torch") is None:
        raise training.missing_extra("train")
    _retrain_kamei(**given)


def _retrain_kamei(
    sources: Sequence[Path],
    protocol: str,
    target: str,
    seed: int,
    out: Path | None,
    html: Path | None,
    output: str,
) -> None:
    from jitguard.report.validation import print_validation

    # The data first, so that a wrong file is refused before PyTorch loads.
    projects = training.load("kamei.data").read_projects(sources, with_times=protocol == "time")
    root = _root()
    folder = out or root / ".jitguard" / "kamei"
    document = training.load("kamei.retrain", "train").retrain(
        projects, protocol, target, seed, folder=folder, root=root, html=html, track=terminal.track
    )
    if output == "json":
        print_json(document)
    else:
        print_validation(document)
    if html:
        note(f"the page is {html}")
    _say_how_to_use(folder, root)


def _root() -> Path:
    """The repository's top folder, or the current folder outside one."""
    try:
        return Repository().root
    except GitError:
        return Path.cwd()


def _say_how_to_use(folder: Path, root: Path) -> None:
    here, setting = _seen_from(Path.cwd(), folder), _seen_from(root, folder)
    note(f"the model is in {here}, and is not active yet")
    note(f"to try it: {shlex.join(['jitguard', 'score', '--model', here, 'HEAD'])}")
    note(f"to keep it: model = {json.dumps(setting, ensure_ascii=False)} in {settings.FILE_NAME}")


def _seen_from(base: Path, folder: Path) -> str:
    folder = folder.resolve()
    if not folder.is_relative_to(base):
        return folder.as_posix()
    relative = folder.relative_to(base).as_posix()
    return relative if "/" in relative else f"./{relative}"  # a bare name may be a bundled model's
