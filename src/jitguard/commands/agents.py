"""The option `--agent` of `install` and `uninstall`."""

import shutil
import sys

import click
from click.core import ParameterSource

from jitguard.agents import installing
from jitguard.agents.clients import CLIENTS
from jitguard.git.repository import Repository
from jitguard.report.plain import note, say, write_json

option = click.option(
    "--agent",
    "names",
    type=click.Choice(list(CLIENTS)),
    multiple=True,
    help="The hooks in this coding agent, and git's only with --hook; may be repeated.",
)


def git_hooks_beside(names: tuple[str, ...], stages: list[str]) -> list[str]:
    is_default = (
        click.get_current_context().get_parameter_source("stages") is ParameterSource.DEFAULT
    )
    return [] if names and is_default else stages


def install(repository: Repository, name: str) -> None:
    client = CLIENTS[name]
    is_personal = installing.keep_personal(repository, client)
    try:
        installing.install_agent(repository, name)
    except installing.UnfaithfulError as error:
        write_json(installing.document_for(name, is_personal), sys.stdout)
        sys.stdout.flush()
        raise installing.UnfaithfulError(f"{error}. Add the lines above to it") from error
    say(f"installed in {repository.root / client.file}", sys.stdout)
    say(f"now {client.first_step}", sys.stdout)
    if not is_personal and not shutil.which("jitguard"):
        note("jitguard is not on the PATH, and these hooks do nothing until it is")


def uninstall(repository: Repository, name: str) -> None:
    path = repository.root / CLIENTS[name].file
    try:
        was_there = installing.uninstall_agent(repository, name)
    except installing.UnfaithfulError as error:
        advice = "Take out any entries that call `jitguard hook --agent`"
        raise installing.UnfaithfulError(f"{error}. {advice}") from error
    say(f"removed from {path}" if was_there else f"no hook was installed in {path}", sys.stdout)
