"""Writes a model's folder: whole, or not at all."""

import contextlib
import glob
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.files import UNFINISHED, is_abandoned, read_bounded
from jitguard.model.folder import CARD_FILE, FACTS_FILE, FORMAT, GRAPH_FILE
from jitguard.report.plain import as_json

FOLDER = ".jitguard/model"
PREVIOUS = ".jitguard/previous"
_FILES = (GRAPH_FILE, FACTS_FILE, CARD_FILE)
_SIZE_LIMIT = 16 << 20


def check_destination(folder: Path, root: Path | None = None) -> None:
    """Refuse a folder that no model may take. Call it before training too, to fail early.

    Links below `root`, a repository's top folder, came with the clone and are not followed.
    """
    place = Path(os.path.abspath(folder))
    for step in (place, *place.parents):
        if root and step.is_symlink() and step.parent.resolve().is_relative_to(root.resolve()):
            raise JitguardError(f"{step} is a symbolic link: name a real folder with --out")
        if step.exists() and not step.is_dir():
            raise JitguardError(f"{step} is not a folder: name another with --out")
    if place.exists() and any(place.iterdir()) and not _holds_model(place, root):
        raise JitguardError(f"{folder} holds files that are not a model: name another with --out")
    if Path.cwd().is_relative_to(place.resolve()):
        raise JitguardError(f"the model would replace the current folder: run from outside {place}")


def has_model_files(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (GRAPH_FILE, FACTS_FILE))


def write_model(
    folder: Path, graph: bytes, facts: Mapping[str, object], card: str, root: Path | None = None
) -> None:
    """Put a whole model in `folder`, or leave it as it was. Other files beside a model stay."""
    described = json.dumps(as_json({"format": FORMAT, **facts}), indent=1, allow_nan=False) + "\n"
    files = {GRAPH_FILE: graph, FACTS_FILE: described.encode(), CARD_FILE: card.encode()}
    with _replacing_folder(folder, root) as draft:
        for name, content in files.items():
            _write(draft / name, content)


def copy_model(source: Path, folder: Path, root: Path | None = None) -> None:
    """A link is copied as a link, never as what it points to."""
    check_destination(source, root)
    with _replacing_folder(folder, root) as draft:
        for name in _FILES:
            path = source / name
            if path.is_symlink():
                (draft / name).symlink_to(_target_from(folder, path))
            elif path.exists():
                shutil.copy2(path, draft / name)


def _target_from(folder: Path, link: Path) -> str:
    """What a link in `folder` must say to point where `link` does."""
    target = link.readlink()
    return str(target) if target.is_absolute() else os.path.relpath(link.parent / target, folder)


@contextlib.contextmanager
def _replacing_folder(folder: Path, root: Path | None) -> Iterator[Path]:
    """A draft with all of the folder but its model. It takes the folder's place once it is full."""
    check_destination(folder, root)
    folder = Path(os.path.abspath(folder)).resolve()
    for left in folder.parent.glob(f".{glob.escape(folder.name)}.*{UNFINISHED}"):
        if is_abandoned(left):
            shutil.rmtree(left, ignore_errors=True)
    draft = folder.with_name(f".{folder.name}.{os.urandom(4).hex()}{UNFINISHED}")
    try:
        draft.mkdir(parents=True)
        if folder.exists():
            shutil.copytree(folder, draft, symlinks=True, dirs_exist_ok=True)
        for name in _FILES:
            (draft / name).unlink(missing_ok=True)
        yield draft
        take_place(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def take_place(draft: Path, folder: Path) -> None:
    if not folder.exists():
        draft.rename(folder)
        return
    # Two steps: a kill between them leaves the earlier model whole under this name.
    earlier = draft.with_suffix(".earlier")
    try:
        folder.rename(earlier)
        draft.rename(folder)
    finally:
        if not folder.exists():
            earlier.rename(folder)
        shutil.rmtree(earlier, ignore_errors=True)


def _holds_model(folder: Path, root: Path | None) -> bool:
    if root and folder.resolve() in (root.resolve() / FOLDER, root.resolve() / PREVIOUS):
        return has_model_files(folder)  # however damaged, as after a conflict in a merge
    try:
        facts = json.loads(read_bounded(folder / FACTS_FILE, _SIZE_LIMIT))
    except (JitguardError, OSError, ValueError, RecursionError):
        return False
    return isinstance(facts, dict) and {"format", "kind", "inputs"} <= facts.keys()
