"""`jitguard install` and `uninstall`."""

import sys
from collections.abc import Callable

import click

from jitguard.commands import agents, options
from jitguard.git.repository import Repository
from jitguard.hooks.installing import install_companions, install_hooks, uninstall_hook
from jitguard.hooks.scripts import COMPANIONS, STAGES, hook_path
from jitguard.report.plain import note, say


def _hooks_option(default: str) -> Callable[[options.F], options.F]:
    return click.option(
        "--hook",
        "stages",
        type=click.Choice([*STAGES, "both"]),
        multiple=True,
        default=[default],
        show_default=True,
        callback=lambda _, __, chosen: [s for s in STAGES if s in chosen or "both" in chosen],
        help="Which hook; may be repeated.",
    )


@click.command()
@_hooks_option("pre-commit")
@agents.option
def install(stages: list[str], names: tuple[str, ...]) -> None:
    """Install hooks in git or in a coding agent, and read the history once.

    Where another tool has the hook, this changes nothing and says how to run both.

    \b
    Example:
      jitguard install --hook pre-commit --hook pre-push
      jitguard install --agent claude
    """
    stages = agents.git_hooks_beside(names, stages)
    with options.pipeline() as pipeline:
        for path in install_hooks(pipeline.repository, stages):
            say(f"installed {path}", sys.stdout)
        for outcome in install_companions(pipeline.repository) if "pre-commit" in stages else ():
            if isinstance(outcome, str):
                note(outcome)
            else:
                say(f"installed {outcome}", sys.stdout)
        if stages and pipeline.repository.attempt("config", "core.hooksPath"):
            note("core.hooksPath is set: every repository that uses that folder runs this hook")
        for name in names:
            agents.install(pipeline.repository, name)
        pipeline.warm_up(with_fixes=True)


@click.command()
@_hooks_option("both")
@agents.option
def uninstall(stages: list[str], names: tuple[str, ...]) -> None:
    """Remove the hooks that `install` wrote.

    \b
    Example:
      jitguard uninstall
    """
    repository = Repository()
    for name in names:
        agents.uninstall(repository, name)
    stages = agents.git_hooks_beside(names, stages)
    for stage in [*stages, *(COMPANIONS if "pre-commit" in stages else ())]:
        if removed := uninstall_hook(repository, stage):
            say(f"removed {removed}", sys.stdout)
        elif stage in COMPANIONS:
            continue
        elif (path := hook_path(repository, stage)).exists():
            note(f"{path} is not as `jitguard install` wrote it, so it stays")
        else:
            say(f"no {stage} hook was installed", sys.stdout)
