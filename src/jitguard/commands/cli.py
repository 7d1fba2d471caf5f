"""The `jitguard` command. Only the subcommand that is asked for is imported."""

import os
import sys
from importlib import import_module

import click
from click.shell_completion import shell_complete

from jitguard.errors import JitguardError

_SUMMARIES = {
    "score": "Score the staged change, or commits.",
    "explain": "Show the staged change, a commit or a branch in full.",
    "tests": "List the tests most likely to fail on a change.",
    "hotspots": "Show which files and functions keep being fixed.",
    "install": "Install native git hooks, and read the history once.",
    "uninstall": "Remove the hooks that `install` wrote.",
    "hook": "What the installed hooks run.",
    "mcp": "Serve jitguard's tools to a coding agent.",
    "label": "Find the commits that introduced what fixes later changed.",
    "backtest": "Show what each gate would have stopped here.",
    "retrain": "Fit the model to this repository, and adopt it if it is better.",
}
_SHARED_MODULES = {"uninstall": "install"}  # any other has a module of its own name
_COMPLETION_VARIABLE = "_JITGUARD_COMPLETE"


class _LazyGroup(click.Group):
    """It holds a stand-in for each subcommand, which is enough to list and suggest them."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name:
            module = import_module(f"jitguard.commands.{_SHARED_MODULES.get(name, name)}")
            command = getattr(module, name)
        return name, command, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_LazyGroup,
    commands=[click.Command(name, help=summary) for name, summary in _SUMMARIES.items()],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="jitguard")
def cli() -> None:
    """Does this change deserve a second look, where, and why?

    \b
    Example:
      jitguard score HEAD~5..HEAD
    """


def run() -> int:
    """The exit status. A command returns its own, or nothing for 0."""
    if instruction := os.environ.get(_COMPLETION_VARIABLE):
        return shell_complete(cli, {}, "jitguard", _COMPLETION_VARIABLE, instruction)
    # Not `cli.main`: it turns a closed pipe into status 1, which here means "risky".
    try:
        with cli.make_context("jitguard", sys.argv[1:] or ["--help"]) as context:
            return cli.invoke(context) or 0
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        raise JitguardError(" ".join(error.format_message().split())) from error
