"""The languages whose classes can be read. Each is a module with `read(bytes) -> Source`."""

import importlib
import importlib.util

from jitguard.classes.facts import Source

VERSION = 1  # raise it with any change of what is read or measured: cached values depend on it
SIZE_LIMIT = 1 << 20
_MODULES = {"java": "jitguard.classes.java"}  # by extension
_PARSERS = ("tree_sitter", "tree_sitter_java")


def has_classes(path: str) -> bool:
    _, dot, extension = path.rpartition(".")
    return bool(dot) and extension in _MODULES


def require_parsers() -> None:
    if not all(map(importlib.util.find_spec, _PARSERS)):
        from jitguard.training import missing_extra

        raise missing_extra("classes")


def read_source(path: str, content: bytes) -> Source:
    return importlib.import_module(_MODULES[path.rpartition(".")[2]]).read(content)
