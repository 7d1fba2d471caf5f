"""The parts of a path."""

from collections.abc import Iterable


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def subsystem_of(path: str) -> str:
    """The top-level folder; "" for the root."""
    top, slash, _ = path.partition("/")
    return top if slash else ""


def folders_above(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of the paths, at any depth."""
    folders: set[str] = set()
    for path in paths:
        while (path := folder_of(path)) not in folders:
            folders.add(path)
    return folders
