"""The cache: a folder per repository. It is disposable, so no failure here is an error."""

import contextlib
import hashlib
import os
import time
import zlib
from pathlib import Path

import platformdirs

from jitguard.files import is_abandoned, replacing

SIZE_LIMIT = 1 << 30  # over all repositories; the least recently used files go first
_OWNER_FILE = "repository"
_SWEPT_FILE = "swept"
_CHECKSUM_SIZE = 4
_SWEEP_EVERY = 86_400  # seconds


def digest(*parts: object) -> str:
    """A short name for whatever an entry depends on."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Cache:
    """Entries are replaced in one step, so readers need no lock and never see half of one."""

    def __init__(self, git_dir: Path) -> None:
        self._git_dir = git_dir.resolve()
        self.folder = platformdirs.user_cache_path("jitguard", False) / digest(str(self._git_dir))

    def read(self, name: str) -> memoryview | None:
        """None for an entry that is absent or damaged."""
        try:
            stored = memoryview((self.folder / name).read_bytes())
        except OSError:
            return None
        with contextlib.suppress(OSError):
            os.utime(self.folder / name)
        content, checksum = stored[:-_CHECKSUM_SIZE], stored[-_CHECKSUM_SIZE:]
        return content if content and _checksum(content) == checksum else None

    def write(self, name: str, content: bytes | memoryview) -> None:
        with contextlib.suppress(OSError):
            is_new = not (self.folder / name).exists()
            if not (self.folder / _OWNER_FILE).exists():
                self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                with replacing(self.folder / _OWNER_FILE) as file:
                    file.write(os.fsencode(self._git_dir))
            with replacing(self.folder / name) as file:
                file.write(content)
                file.write(_checksum(content))
            swept = self.folder.parent / _SWEPT_FILE
            if is_new or not swept.exists() or time.time() - swept.stat().st_mtime > _SWEEP_EVERY:
                swept.touch()
                sweep(self.folder.parent)


def sweep(root: Path, limit: int = SIZE_LIMIT) -> None:
    """Forget deleted repositories and what killed runs left, then trim to the limit."""
    import shutil

    entries = []
    for owner in root.glob(f"*/{_OWNER_FILE}"):
        with contextlib.suppress(OSError):  # another run may be sweeping too
            if not os.path.exists(owner.read_bytes()):
                shutil.rmtree(owner.parent)
                continue
            for path in owner.parent.iterdir():
                status = path.stat()
                if is_abandoned(path):
                    path.unlink()
                elif path != owner:
                    entries.append((status.st_mtime, status.st_size, path))
    total = 0
    for age_rank, (_, size, path) in enumerate(sorted(entries, reverse=True)):
        total += size
        if total > limit and age_rank:
            path.unlink(missing_ok=True)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_SIZE)
