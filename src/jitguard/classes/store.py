"""Many small values in the cache. It is disposable, so no failure here is an error."""

import contextlib
import marshal
import os
import sqlite3
import weakref
import zlib
from typing import Any

from jitguard.store.cache import Cache

VERSION = 6  # raise it with any change of what is read or measured: cached values depend on it
_BATCH = 500
_PATIENCE = 0.2  # seconds to wait for another run's lock


class Store:
    """Plain values by key. Whichever run stored a value, it is right for any other."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._path = cache.folder / f"classes-{VERSION}.sqlite"
        self._unsaved: dict[str, bytes] = {}
        self._connection: sqlite3.Connection | None = None

    def get(self, key: str) -> Any:
        """None for a value that is absent or damaged."""
        packed = self._unsaved.get(key) or self._read(key)
        is_sound = isinstance(packed, bytes) and packed[:4] == _checksum(key, packed[4:])
        return marshal.loads(packed[4:]) if is_sound else None

    def put(self, key: str, value: Any) -> None:
        """The value may hold built-in types alone, and so no named tuple."""
        content = marshal.dumps(value, 4)  # it loads several times faster than JSON
        self._unsaved[key] = _checksum(key, content) + content
        if len(self._unsaved) % _BATCH == 0:
            self.save()

    def save(self) -> None:
        """What cannot be written stays in memory."""
        if not self._unsaved:
            return
        if not self._path.exists():
            self._cache.write("classes", b"\n")  # makes the folder, and marks whose it is
        try:
            with self._open() as database:
                database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value)")
                database.executemany("REPLACE INTO entries VALUES (?, ?)", self._unsaved.items())
            self._unsaved.clear()
        except (sqlite3.Error, UnicodeError) as error:
            self._discard_if_damaged(error)

    def _read(self, key: str) -> bytes:
        try:
            row = self._open().execute("SELECT value FROM entries WHERE key = ?", [key]).fetchone()
        except (sqlite3.Error, UnicodeError) as error:
            self._discard_if_damaged(error)
            return b""
        return row[0] if row else b""

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, _PATIENCE, check_same_thread=False)
            weakref.finalize(self, self._connection.close)
            self._connection.execute("PRAGMA synchronous = OFF")
            with contextlib.suppress(OSError):
                os.utime(self._path)  # the cache drops the least recently used first
        return self._connection

    def _discard_if_damaged(self, error: Exception) -> None:
        if isinstance(error, sqlite3.OperationalError):  # locked, full, read-only or still empty
            return
        if self._connection:
            self._connection.close()
        self._connection = None
        with contextlib.suppress(OSError):
            self._path.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(ascii(key).encode())).to_bytes(4)
