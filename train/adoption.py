"""Makes a retrained model the active one, without losing the one before."""

from pathlib import Path

import tomlkit

from jitguard.files import replacing
from jitguard.model import GRAPH_FILE
from jitguard.settings import FILE_NAME

from .export import copy_model

FOLDER = ".jitguard/model"
PREVIOUS = ".jitguard/previous"


def make_room(root: Path, in_use: str) -> str:
    """Keep the model that an adoption will replace. Returns the setting that goes back."""
    active, folder, previous = ((root / name).resolve() for name in (in_use, FOLDER, PREVIOUS))
    if active != previous and (folder / GRAPH_FILE).exists():
        copy_model(folder, root / PREVIOUS, root)
    return PREVIOUS if active == folder else in_use


def name_in_settings(root: Path, key: str, folder: str) -> None:
    """Comments and the other settings stay as they are."""
    path = root / FILE_NAME
    document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.exists() else "")
    document[key] = folder
    with replacing(path) as file:
        file.write(document.as_string().encode())
