"""`jitguard install` and `uninstall`."""

import shutil
import sys

import click

from jitguard.agents import installing
from jitguard.agents.clients import CLIENTS
from jitguard.commands import options
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.hooks.installing import install_hooks, is_ours
from jitguard.hooks.scripts import COMPANIONS, STAGES, hook_path
from jitguard.report.plain import note, say, write_json

_hook = click.option(
    "--hook",
    "stages",
    type=click.Choice([*STAGES, "both"]),
    multiple=True,
    callback=lambda _, __, chosen: [s for s in STAGES if s in chosen or "both" in chosen],
    help="Which hook; may be repeated.  [default: pre-commit to install, both to uninstall]",
)
_agent = click.option(
    "--agent",
    "agents",
    type=click.Choice(list(CLIENTS)),
    multiple=True,
    help="The hooks in this coding agent, and git's only with --hook; may be repeated.",
)


@click.command()
@_hook
@_agent
def install(stages: list[str], agents: tuple[str, ...]) -> None:
    """Install hooks in git or in a coding agent, and read the history once.

    Where another tool has the hook, this changes nothing and says how to run both.

    \b
    Example:
      jitguard install --hook pre-commit --hook pre-push
      jitguard install --agent claude
    """
    stages = stages if stages or agents else ["pre-commit"]
    with options.pipeline() as pipeline:
        repository = pipeline.repository
        _install_in_git(repository, stages)
        for stage in _companions_of(stages):
            try:
                _install_in_git(repository, [stage])
            except JitguardError as error:  # another tool's hook fails nothing here
                note(str(error).replace("nothing was installed", "it stays"))
        if stages and repository.attempt("config", "core.hooksPath"):
            note("core.hooksPath is set: every repository that uses that folder runs this hook")
        for name in agents:
            _install_in_agent(repository, name)
        pipeline.warm_up(with_fixes=True)


@click.command()
@_hook
@_agent
def uninstall(stages: list[str], agents: tuple[str, ...]) -> None:
    """Remove the hooks that `install` wrote.

    \b
    Example:
      jitguard uninstall
    """
    repository, stages = Repository(), stages if stages or agents else list(STAGES)
    for name in agents:
        _uninstall_from_agent(repository, name)
    paths = {stage: hook_path(repository, stage) for stage in [*stages, *_companions_of(stages)]}
    ours = [path for path in paths.values() if is_ours(path)]
    for path in ours:
        path.unlink()
        say(f"removed {path}", sys.stdout)
    theirs = [paths[stage] for stage in stages if paths[stage].exists()]
    for path in theirs:
        note(f"{path} is not as `jitguard install` wrote it, so it stays")
    if stages and not ours and not theirs:
        say(f"no {' or '.join(stages)} hook was installed", sys.stdout)


def _companions_of(stages: list[str]) -> tuple[str, ...]:
    return COMPANIONS if "pre-commit" in stages else ()


def _install_in_git(repository: Repository, stages: list[str]) -> None:
    for path in install_hooks(repository, stages):
        say(f"installed {path}", sys.stdout)


def _install_in_agent(repository: Repository, name: str) -> None:
    client = CLIENTS[name]
    is_personal = installing.keep_personal(repository, client)
    try:
        installing.install_agent(repository, name)
    except installing.UnfaithfulError as error:
        write_json(installing.document_for(name, is_personal), sys.stdout)
        sys.stdout.flush()
        raise JitguardError(f"{error}. Add the lines above to it") from error
    say(f"installed in {repository.root / client.file}", sys.stdout)
    say(f"now {client.first_step}", sys.stdout)
    if not is_personal and not shutil.which("jitguard"):
        note("jitguard is not on the PATH, and these hooks do nothing until it is")


def _uninstall_from_agent(repository: Repository, name: str) -> None:
    path = repository.root / CLIENTS[name].file
    try:
        was_there = installing.uninstall_agent(repository, name)
    except installing.UnfaithfulError as error:
        advice = "Take out any entries that call `jitguard hook --agent`"
        raise JitguardError(f"{error}. {advice}") from error
    say(f"removed from {path}" if was_there else f"no hook was installed in {path}", sys.stdout)
