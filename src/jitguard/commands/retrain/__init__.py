"""`jitguard retrain`."""

import importlib.util
import inspect
import json
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from jitguard import settings, training
from jitguard.commands import options
from jitguard.errors import JitguardError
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
        _call(_retrain_kamei, "with --kamei", given)
    elif given["classes"]:
        _call(_retrain_classes, "with --classes", given)
    else:
        _call(_retrain_here, "without --kamei", given)


def _call(job: Callable[..., None], mode: str, given: dict[str, Any]) -> None:
    """Run a job with the options that it takes, refusing any other that was given."""
    context, taken = click.get_current_context(), inspect.signature(job).parameters
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name not in taken and source is ParameterSource.COMMANDLINE:
            raise JitguardError(f"{option.opts[0]} has no meaning {mode}")
    job(**{name: given[name] for name in taken})


def _retrain_here(fixes_file: Path | None, seed: int, out: Path | None, output: str) -> None:
    from jitguard.report.retraining import print_comparison

    reader = options.open_repository()
    root, old = reader.repository.root, reader.settings.model
    fixes = training.load("labels").find_fixes(reader.repository, reader.settings, fixes_file)
    adoption = training.load("adoption", "train")
    folder = _inactive(out, root) if out else root / adoption.FOLDER
    training.load("export", "train").check_destination(folder, root)
    note(fixes.summary)
    result = training.load("default.retrain", "train").retrain(reader, fixes, seed, terminal.track)
    adopted = result.document["better"] and out is None
    if adopted:
        old = adoption.make_room(root, old)
    if adopted or out:
        result.save(folder, root)
    if adopted:
        adoption.name_in_settings(root, "model", adoption.FOLDER)
    if output == "json":
        print_json(result.document | {"adopted": adopted})
    else:
        print_comparison(result.document)
    sys.stdout.flush()
    if out:
        _say_how_to_use(folder, root)
    elif adopted:
        note(f"the new model has the better AUC, and is now active in {adoption.FOLDER}")
        note(f"to share it: git add {adoption.FOLDER} {settings.FILE_NAME}")
        note(f"to go back: model = {json.dumps(old, ensure_ascii=False)} in {settings.FILE_NAME}")
    else:
        note(f"the new model has no better AUC, so '{old}' stays active and nothing was written")


def _retrain_classes(
    classes: bool, fixes_file: Path | None, seed: int, out: Path | None, output: str
) -> None:
    from jitguard.classes.languages import require_parsers
    from jitguard.report.class_training import print_class_training

    require_parsers()
    reader = options.open_repository()
    repository, root = reader.repository, reader.repository.root
    fixes = training.load("labels").find_fixes(repository, reader.settings, fixes_file)
    folder = _inactive(out or root / ".jitguard" / "classes", root)
    document = training.load("tcn.retrain", "train").retrain(
        repository, reader.settings, fixes.commits, folder, seed % 2**32, terminal.track
    )
    if output == "json":
        print_json(document)
    else:
        print_class_training(document)
    sys.stdout.flush()
    note(fixes.summary)
    verdict = "better" if document["better"] else "no better"
    note(
        f"the model is in {_seen_from(Path.cwd(), folder)}, and did {verdict} than the bundled one"
    )
    setting = json.dumps(_seen_from(root, folder), ensure_ascii=False)
    note(f"to use it: class-model = {setting} in {settings.FILE_NAME}")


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
    folder = _inactive(out or root / ".jitguard" / "kamei", root)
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


def _inactive(folder: Path, root: Path) -> Path:
    """Only an adoption may replace a model in use: it compares first, and keeps the old one."""
    chosen = settings.load_settings(root)
    in_use = {chosen.model, chosen.class_model} - set(settings.BUNDLED_MODELS)
    if folder.resolve() in [(root / name).resolve() for name in in_use]:
        raise JitguardError(f"the model in {folder} is in use: name another folder with --out")
    return folder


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
