"""A repository's store: named tables of plain values, for all its branches and worktrees.

    fixes = repository.store.table("fixes", settings.tests)
    fixes.put(commit, record)
    fixes.get_many(commits)

Whichever run stored a value, it must be right for any other. So name the table with all that its
values depend on beyond their keys. The code's version is taken care of. Any one value may be gone
at any time, so the presence of one says nothing about another.
"""

import marshal
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jitguard.store.database import Database
from jitguard.store.version import digest

_MOST_UNSAVED = 500


class Store:
    """What is put is saved in batches, and on closing. What cannot be saved stays in memory."""

    def __init__(self, git_dir: Path) -> None:
        self.database = Database(git_dir)
        self.is_failing = False  # whether the last save did not work
        self._unsaved: dict[bytes, bytes] = {}
        self._lock = threading.RLock()

    def table(self, name: str, *depends_on: object) -> "StoredTable":
        """`depends_on` is told apart by its `repr`, so it may hold no set."""
        return StoredTable(self, digest(name, *depends_on))

    def read(self, keys: list[bytes]) -> dict[bytes, bytes]:
        with self._lock:
            found = {key: self._unsaved[key] for key in keys if key in self._unsaved}
            return found | self.database.read([key for key in keys if key not in found])

    def write(self, key: bytes, content: bytes) -> None:
        with self._lock:
            self._unsaved[key] = content
            if len(self._unsaved) % _MOST_UNSAVED == 0:
                self.save()

    def save(self) -> None:
        """For other processes to see, and so that a kill does not lose it."""
        with self._lock:
            self.is_failing = bool(self._unsaved) and not self.database.write(self._unsaved)
            if not self.is_failing:
                self._unsaved.clear()

    def close(self) -> None:
        self.save()
        self.database.close()


class StoredTable:
    """Values of built-in types alone, and so no named tuples: marshal loads them quickest."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._prefix = store, name.encode()

    def get(self, key: str) -> Any:
        """None for a value that is absent."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        """Those that are present."""
        by_full_key = {self._full(key): key for key in keys}
        found = self._store.read(list(by_full_key))
        return {by_full_key[key]: marshal.loads(content) for key, content in found.items()}

    def put(self, key: str, value: Any) -> None:
        self._store.write(self._full(key), marshal.dumps(value))

    def get_large(self, key: str) -> bytes | None:
        return self._store.database.read_large(self._full(key))

    def put_large(self, key: str, content: bytes) -> None:
        """Megabytes of raw bytes, saved at once and never copied. Only `get_large` reads them."""
        self._store.database.write_large(self._full(key), content)

    def _full(self, key: str) -> bytes:
        return self._prefix + key.encode("utf-8", "surrogatepass")
