"""Reading files that may be anything, and writing files that are whole or absent."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from jitguard.errors import JitguardError

UNFINISHED = ".unfinished"


class Folder:
    """Files by their names from `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def has(self, name: str) -> bool:
        return os.path.lexists(self.root / name)

    def read(self, name: str, limit: int) -> bytes:
        return read_bounded(self.root / name, limit)


def read_bounded(path: Path, limit: int) -> bytes:
    """The content of a regular file of at most `limit` bytes; a device or a pipe would hang."""
    if not path.is_file():
        raise JitguardError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    size = path.stat().st_size
    check_size(str(path), size, limit)
    with path.open("rb") as file:
        return file.read(size)


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise JitguardError(f"{name} is larger than the limit of {limit:,} bytes")


def is_abandoned(path: Path) -> bool:
    """Whether it is a draft that a killed run left."""
    return path.name.endswith(UNFINISHED) and time.time() - path.lstat().st_mtime > 3600


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, once it is fully written."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}{UNFINISHED}")
    try:
        with draft.open("xb") as file:
            yield file
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
