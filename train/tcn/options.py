"""The arguments that the commands of this package share."""

import click

from ..arguments import EXISTING_FILE, FOLDER

apachejit = click.argument("apachejit", metavar="FIXES_CSV", type=EXISTING_FILE)
trials = click.option("--trials", type=click.IntRange(1), default=10, show_default=True)
work = click.option(
    "--work",
    type=FOLDER,
    default="build/revisions",
    show_default=True,
    help="Keeps the mined revisions. Empty it after a change to the metrics or the labels.",
)
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
