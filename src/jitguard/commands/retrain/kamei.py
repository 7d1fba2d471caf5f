"""`jitguard retrain --kamei`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from jitguard.commands.retrain.folders import inactive, say_how_to_compare
from jitguard.errors import needing_extra
from jitguard.git.process import GitError
from jitguard.git.repository import Repository
from jitguard.report.plain import note
from jitguard.report.progress import track
from jitguard.report.validation import write_validation, write_validation_json
from jitguard_train.kamei.data import read_projects


def run(
    sources: Sequence[Path],
    protocol: str,
    target: str,
    seed: int,
    out: Path | None,
    html: Path | None,
    output: str,
) -> None:
    # The data first, so that a wrong file is refused before PyTorch loads.
    projects = read_projects(sources, with_times=protocol == "time")
    root = _root()
    folder = inactive(out or root / ".jitguard" / "kamei", root)
    with needing_extra("train"):
        from jitguard_train.kamei.retrain import retrain
    validation, export_error = retrain(
        projects, protocol, target, seed, folder=folder, root=root, html=html, track=track
    )
    if output == "json":
        write_validation_json(validation, folder, export_error, sys.stdout)
    else:
        write_validation(validation, sys.stdout)
    if html:
        note(f"the page is {html}")
    say_how_to_compare(folder, "on git histories, the paper's network ranks worse than the default")


def _root() -> Path:
    """The repository's top folder, or the current folder outside one."""
    try:
        return Repository().root
    except GitError:
        return Path.cwd()
