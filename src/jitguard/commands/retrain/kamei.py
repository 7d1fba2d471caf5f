"""`jitguard retrain --kamei`."""

from collections.abc import Sequence
from pathlib import Path

from jitguard import training
from jitguard.commands.retrain.folders import inactive, say_how_to_use
from jitguard.git import GitError
from jitguard.report import terminal
from jitguard.report.plain import note, print_json
from jitguard.report.validation import print_validation
from jitguard.repository import Repository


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
    projects = training.load("kamei.data").read_projects(sources, with_times=protocol == "time")
    root = _root()
    folder = inactive(out or root / ".jitguard" / "kamei", root)
    document = training.load("kamei.retrain", "train").retrain(
        projects, protocol, target, seed, folder=folder, root=root, html=html, track=terminal.track
    )
    if output == "json":
        print_json(document)
    else:
        print_validation(document)
    if html:
        note(f"the page is {html}")
    say_how_to_use(folder, root)


def _root() -> Path:
    """The repository's top folder, or the current folder outside one."""
    try:
        return Repository().root
    except GitError:
        return Path.cwd()
