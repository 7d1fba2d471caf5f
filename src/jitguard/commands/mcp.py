"""`jitguard mcp`."""

import os
from pathlib import Path

import click

from jitguard.errors import needing_extra
from jitguard.store.version import code_version


@click.command()
@click.argument(
    "folder",
    type=click.Path(resolve_path=True, path_type=Path),
    default=".",
    envvar="CLAUDE_PROJECT_DIR",  # Claude Code promises this, and not the current folder
)
def mcp(folder: Path) -> None:
    """Serve the tools check_change, hotspots and what_to_keep to a coding agent.

    The agent's client starts this command, and speaks the Model Context Protocol on stdin and
    stdout. FOLDER is the repository, if the client starts it elsewhere.

    \b
    Example:
      jitguard mcp ~/work/shop
    """
    # They are meant for the client. The SDK would load the telemetry that they name, or fail to.
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        del os.environ[name]
    with needing_extra("mcp"):
        from jitguard.server.protocol import serve
    code_version()  # now, as an upgrade may replace the code on disk before the first call
    serve(folder)
