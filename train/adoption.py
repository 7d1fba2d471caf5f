"""Makes a retrained model the active one, without losing the one before."""

from pathlib import Path

import tomlkit

from jitguard.files import replacing
from jitguard.model import GRAPH_FILE
from jitguard.settings import FILE_NAME

from .export import copy_model

FOLDER = ".jitguard/model"
PREVIOUS = ".jitguard/previous"


def keep_previous(root: Path) -> bool:
    """Copy the adopted model, if there is one, to where it can be gone back to."""
    if not (root / FOLDER / GRAPH_FILE).exists():
        return False
    copy_model(root / FOLDER, root / PREVIOUS, root)
    return True


def name_in_settings(root: Path, key: str, folder: str) -> None:
    """Comments and the other settings stay as they are."""
    path = root / FILE_NAME
    document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.exists() else "")
    document[key] = folder
    with replacing(path) as file:
        file.write(document.as_string().encode())
