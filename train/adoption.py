"""Makes a retrained model the active one, without losing the one before."""

import os
import shutil
from pathlib import Path

import tomlkit

from jitguard.errors import JitguardError
from jitguard.files import replacing
from jitguard.settings import FILE_NAME, Settings

from .model_folder import FOLDER, PREVIOUS, check_destination, copy_model, has_model_files


def check_room(root: Path, settings: Settings) -> None:
    """Refuse, before any training, an adoption that could not be carried out."""
    replaced = [FOLDER, PREVIOUS] if _needs_backup(root, settings.model) else [FOLDER]
    for name in replaced:
        check_destination(root / name, root)
        if is_same(root, settings.class_model, name):
            raise JitguardError(f"the class model in {name} is in use: name a folder with --out")


def make_room(root: Path, in_use: str) -> str:
    """Keep the model that an adoption will replace. Returns the setting that goes back."""
    if _needs_backup(root, in_use):
        copy_model(root / FOLDER, root / PREVIOUS, root)
    return PREVIOUS if is_same(root, in_use, FOLDER) else in_use


def settings_file(root: Path) -> Path | None:
    """Where the settings may be written. None for a link to anything but a work tree's file."""
    path = root / FILE_NAME
    if not path.is_symlink():
        return path
    target, top = Path(os.path.realpath(path)), root.resolve()
    if not target.is_relative_to(top) or not target.is_file():
        return None
    inside = target.relative_to(top)
    return None if ".git" in map(str.lower, inside.parts) else root / inside


def name_in_settings(path: Path, key: str, folder: str) -> None:
    """Comments, the other settings and the file's permissions stay as they are."""
    document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.exists() else "")
    document[key] = folder
    with replacing(path) as file:
        if path.exists():
            shutil.copymode(path, file.name)
        file.write(document.as_string().encode())


def is_same(root: Path, first: str, second: str) -> bool:
    return os.path.realpath(root / first) == os.path.realpath(root / second)


def _needs_backup(root: Path, in_use: str) -> bool:
    return has_model_files(root / FOLDER) and not is_same(root, in_use, PREVIOUS)
