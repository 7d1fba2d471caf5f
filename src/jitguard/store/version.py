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


def digest(*parts: object) -> str:
    """A short name for whatever a value depends on."""
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


@cache
def code_version(package: str = _PACKAGE) -> str:
    """It follows any edit of the code, but not where or when the code was installed.

    Python's own version counts, as its hashes and marshal's format are stored.
    """
    return digest(sys.version, sys.byteorder, sorted(_checksums(package)))


def _checksums(folder: str) -> Iterator[tuple[str, int]]:
    for entry in list(os.scandir(folder)):
        if entry.is_dir():
            if entry.name != "__pycache__":
                yield from _checksums(entry.path)
        elif entry.is_file():
            with open(entry.path, "rb", buffering=0) as file:
                yield entry.name, zlib.crc32(file.read())
