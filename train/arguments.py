"""The arguments that the studies and the commands that rebuild a model share."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

clones = click.argument("clones", type=FOLDER)
data = click.argument("data", type=EXISTING_FOLDER)
SPLIT = click.Choice(["tuning", "test"])
