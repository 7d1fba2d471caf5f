"""The `jitguard` command. Each subcommand is imported only when it is needed."""

import importlib
import os
import sys

import click

from jitguard.errors import JitguardError

_MODULES = {
    "score": "score",
    "explain": "explain",
    "install": "install",
    "uninstall": "install",
    "hook": "hook",
    "label": "label",
    "backtest": "backtest",
    "retrain": "retrain",
}
_COMPLETION_VARIABLE = "_JITGUARD_COMPLETE"


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        return getattr(importlib.import_module(f"jitguard.commands.{_MODULES[name]}"), name)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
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
        from click.shell_completion import shell_complete

        return shell_complete(cli, {}, "jitguard", _COMPLETION_VARIABLE, instruction)
    # Not `cli.main`: it turns a closed pipe into status 1, which here means "risky".
    try:
        with cli.make_context("jitguard", sys.argv[1:] or ["--help"]) as context:
            return cli.invoke(context) or 0
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        raise JitguardError(" ".join(error.format_message().split())) from error
