"""What tells one installed jitguard from another, so that neither reads what the other stored."""

import os
import sys
import zlib
from collections.abc import Iterator
from functools import cache

try:
    from _blake2 import blake2b  # hashlib would also load OpenSSL, at 3 ms and 3 MB
except ImportError:
    from hashlib import blake2b

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# An upgrade of one may move a score's last digit, or read a pattern or a class in another way.
_LIBRARIES = ("numpy-", "onnxruntime", "pathspec-", "google_re2-", "tree_sitter")


def digest(*parts: object) -> str:
    """A short name for whatever a value depends on."""
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


@cache
def code_version(package: str = _PACKAGE) -> str:
    """It follows the code and its libraries, but not where or when they were installed.

    Python's own version counts, as its hashes and marshal's format are stored.
    """
    return digest(sys.version, sys.byteorder, sorted(_checksums(package)), sorted(_libraries()))


def _libraries() -> set[str]:
    """Their folders of metadata, whose names hold their versions. `importlib` takes far longer."""
    folders = (each for each in sys.path if os.path.isdir(each) and os.access(each, os.R_OK))
    names = (name for folder in folders for name in os.listdir(folder))
    return {name for name in names if name.startswith(_LIBRARIES) and name.endswith("-info")}


def _checksums(folder: str) -> Iterator[tuple[str, int]]:
    for entry in list(os.scandir(folder)):
        if entry.is_dir():
            if entry.name != "__pycache__":
                yield from _checksums(entry.path)
        elif entry.is_file():
            with open(entry.path, "rb", buffering=0) as file:
                yield entry.name, zlib.crc32(file.read())
