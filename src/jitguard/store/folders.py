"""The cache on disk: a folder for each repository, and in it a file for each version."""

import contextlib
import os
import shutil
import time
from pathlib import Path

import platformdirs

from jitguard.files import replacing
from jitguard.store.version import digest

SIZE_LIMIT = 1 << 30  # over all repositories
_OWNER_FILE = "repository"
_SWEPT_FILE = "swept"
_DAY = 86_400
_SUPERSEDED_AFTER = 7 * _DAY  # of disuse, while the repository's other files were in use


def folder_of(git_dir: Path) -> Path:
    return platformdirs.user_cache_path("jitguard", False) / digest(str(git_dir.resolve()))


def prepare(path: Path, git_dir: Path) -> None:
    """Make room for the repository's file at `path`, and mark it as in use. Raises OSError."""
    owner, swept = path.with_name(_OWNER_FILE), path.parents[1] / _SWEPT_FILE
    if not owner.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(owner) as file:
            file.write(os.fsencode(git_dir.resolve()))
    if is_known := path.exists():
        os.utime(path)
    if not (is_known and swept.exists() and time.time() - swept.stat().st_mtime < _DAY):
        swept.touch()
        sweep(swept.parent)


def sweep(root: Path, limit: int = SIZE_LIMIT) -> None:
    """Forget deleted repositories and versions out of use, then the least recently used files."""
    kept = []
    for owner in root.glob(f"*/{_OWNER_FILE}"):
        with contextlib.suppress(OSError):  # another run may be sweeping too
            if not os.path.exists(owner.read_bytes()):
                shutil.rmtree(owner.parent)
                continue
            files = {path: path.stat() for path in owner.parent.iterdir() if path != owner}
            last_used = max((status.st_mtime for status in files.values()), default=0)
            for path, status in files.items():
                if last_used - status.st_mtime > _SUPERSEDED_AFTER:
                    path.unlink()
                else:
                    kept.append((status.st_mtime, status.st_size, path))
    total = 0
    for _, size, path in sorted(kept, reverse=True):
        if total + size <= limit:
            total += size
        else:
            with contextlib.suppress(OSError):
                path.unlink()
