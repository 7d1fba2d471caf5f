"""`jitguard hook`."""

from typing import Any

import click

from jitguard.commands import options
from jitguard.hooks.advise import advise
from jitguard.hooks.scripts import HOOK_IDS
from jitguard.settings import Options


@click.command()
@click.argument("stage", type=click.Choice([*HOOK_IDS]))
@click.argument("remote", nargs=-1, metavar="")  # git's arguments to the hook
@options.model
@options.provider
@options.fail_at
@options.fail_on
@options.classes
@click.option("--stop-status", type=int, default=1, hidden=True)
def hook(stage: str, remote: tuple[str, ...], stop_status: int, **overruling: Any) -> int:
    """What the installed hooks run.

    It takes at most 3 seconds, and stops git only where fail-at or fail-on is set.

    \b
    Example:
      jitguard hook pre-commit
    """
    return advise(stage, Options(**overruling), stop_status)
