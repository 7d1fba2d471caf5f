"""Bytes by key, in one SQLite file. It is disposable, so no failure here is an error.

A transaction outlives a kill or a full disk whole or not at all. Nothing waits for the disk, so a
power cut may do damage, which SQLite's own checks or a value's checksum then find.
"""

import contextlib
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jitguard.store import folders
from jitguard.store.version import code_version

_SCHEMA = """
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 16384;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, checksum, value);
"""
_PATIENCE = 1.0  # seconds to wait for another run's lock
_KEYS_AT_ONCE = 500
# Any other failure means that the file is damaged.
_PASSING_TROUBLES = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_TOOBIG),
)


class Database:
    """Threads may share it. A value that is damaged is as good as absent."""

    def __init__(self, git_dir: Path) -> None:
        self._git_dir = git_dir
        self._path: Path | None = None
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._patience = _PATIENCE

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        with self._attempt():
            for start in range(0, len(keys), _KEYS_AT_ONCE):
                some = keys[start : start + _KEYS_AT_ONCE]
                query = f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(some))})"
                for key, checksum, value in self._open().execute(query, some).fetchall():
                    if checksum == _checksum(key, value):
                        found[key] = value
        return {key: found[key] for key in keys if key in found}

    def write(self, values: Mapping[bytes, bytes]) -> bool:
        """Whether it worked."""
        with self._attempt():
            with self._open() as connection:
                rows = ((key, _checksum(key, value), value) for key, value in values.items())
                connection.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
            return True
        return False

    def read_large(self, key: bytes) -> bytes | None:
        """As `read`, but SQLite makes no copy of its own, which would double the memory."""
        with self._attempt(), self._open() as connection:
            connection.execute("BEGIN")
            query = "SELECT rowid, checksum FROM entries WHERE key = ?"
            for row, checksum in connection.execute(query, [key]).fetchall():
                with connection.blobopen("entries", "value", row, readonly=True) as blob:
                    value = blob.read()
                return value if checksum == _checksum(key, value) else None
        return None

    def write_large(self, key: bytes, value: bytes) -> None:
        with self._attempt(), self._open() as connection:
            query = "REPLACE INTO entries VALUES (?, ?, zeroblob(?))"
            row = connection.execute(query, [key, _checksum(key, value), len(value)]).lastrowid
            with connection.blobopen("entries", "value", row or 0) as blob:
                blob.write(value)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self._path is None:
            self._path = folders.folder_of(self._git_dir) / f"{code_version()}.sqlite"
            with contextlib.suppress(OSError):  # a folder that is read-only can still be read
                folders.prepare(self._path, self._git_dir)
        if self._connection is None:
            self._connection = sqlite3.connect(
                self._path, timeout=self._patience, check_same_thread=False
            )
            self._connection.executescript(_SCHEMA)
        return self._connection

    @contextlib.contextmanager
    def _attempt(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, ValueError, TypeError) as error:  # damage may reshape a row
                self.close()
                trouble = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if trouble == sqlite3.SQLITE_BUSY:
                    self._patience = 0  # a suspended run may hold its lock for hours
                if self._path and trouble not in _PASSING_TROUBLES:
                    with contextlib.suppress(OSError):
                        self._path.unlink()


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
