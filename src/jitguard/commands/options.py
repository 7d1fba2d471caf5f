"""What several commands share: options, and the way to the repository."""

import io
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from jitguard.api import Repo
from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Budget
from jitguard.git.repository import Repository
from jitguard.report.progress import track
from jitguard.settings import LEVELS, Options, rule_names

F = TypeVar("F", bound=Callable[..., Any])


def pipeline(**overruling: Any) -> AbstractContextManager[Pipeline]:
    """That of the repository here, with progress bars. The arguments are those of `Options`."""
    return Repo(Options(**overruling)).pipeline(Budget(track=track))


def start_of_paths(repository: Repository) -> Path:
    """The folder that the paths on the command line are relative to."""
    return Path.cwd() if repository.has_work_tree else repository.root


def _complete_model(_: click.Context, __: click.Parameter, typed: str) -> list[Any]:
    names = [name for name in ("default", "kamei") if name.startswith(typed)]
    return names or [CompletionItem(typed, type="dir")]


model = click.option(
    "--model",
    metavar="NAME|FOLDER",
    shell_complete=_complete_model,
    help="default, kamei, or the folder of a retrained model.",
)
provider = click.option(
    "--provider", default="cpu", metavar="NAME", help="cpu, cuda or another onnxruntime provider."
)
fail_at = click.option(
    "--fail-at",
    type=click.Choice(LEVELS[1:], case_sensitive=False),
    help="Exit with 1 if a change reaches this level.",
)
fail_on = click.option(
    "--fail-on",
    metavar="RULE",
    multiple=True,
    callback=lambda _, __, rules: rule_names(rules),
    help="Exit with 1 on a finding of this rule, such as undoes-fix. May be repeated.",
)
classes = click.option(
    "--classes/--no-classes",
    default=None,
    help="Add a row on the risk and history of each changed Java or Python class.",
)
fixes = click.option(
    "--fixes",
    "fixes_files",
    type=click.Path(path_type=Path),
    metavar="FILE",
    multiple=True,
    help="A tracker's export, or a list of hashes or issue keys, in place of the messages. "
    "May be repeated.",
)
worktree = click.option(
    "--worktree", is_flag=True, help="All that is not committed: staged, unstaged and untracked."
)
message = click.option("-m", "--message", help="The message that the staged change will have.")


def html(description: str) -> Callable[[F], F]:
    return click.option("--html", type=click.Path(path_type=Path), metavar="FILE", help=description)


def output_format(*formats: str) -> Callable[[F], F]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format",
        "output",
        type=choice,
        default=formats[0],
        show_default=True,
        callback=_set_encoding,
    )


def _set_encoding(_: click.Context, __: click.Parameter, output: str) -> str:
    """What a program will read is the same bytes under any locale."""
    if output != "table" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    return output
