"""Everything not yet committed, staged into a scratch index. The user's own is left as it is.

It does what `git add -A` would, but starts no filter: those are programs, and some write to the
repository or open connections.
"""

import contextlib
import hashlib
import os
import shutil
import stat
from pathlib import Path

from jitguard.git.process import FILE_LIMIT, OVERSIZED, GitError, as_argument, decode, encode
from jitguard.git.repository import Repository

UNREADABLE = "the file cannot be opened"
FILTERED = "git passes it through a filter, so stage it first"

_QUIET = (
    *("core.splitIndex=false", "core.safecrlf=false", "core.looseCompression=0"),
    "index.skipHash=true",
)
_FILTER_OFF = ("clean=", "process=", "required=false")
_STATUS = ("status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=dirty")
_ADD = ("update-index", "--add", "--remove", "--replace")
_LFS_HEADER = b"version https://git-lfs.github.com/spec/v1\n"


def status_of(repository: Repository) -> list[str]:
    """An entry is a letter for the index, a letter for the work tree, a space and the path."""
    return _AsTheUser(repository).ask(*_STATUS)


def stage_everything_aside(
    repository: Repository, status: list[str] | None = None
) -> dict[str, str]:
    """From now on, that is the repository's index. Returns why each other file is not in it."""
    if not repository.has_work_tree:
        raise GitError("there is no work tree here: name a commit")
    index = os.path.join(repository.scratch_folder(), "index")
    with contextlib.suppress(FileNotFoundError):  # with its date, by which git trusts its entries
        shutil.copy2(repository.index_file, index)
    repository.keep_new_objects_aside(index)
    git = _AsTheUser(repository)

    status = git.ask(*_STATUS) if status is None else status
    entries = [entry for entry in status if entry[1] != " "]
    # In a conflict, D says what one side did, and the file may be there all the same.
    deleted = [entry[3:] for entry in entries if entry[1] == "D" and entry[0] not in "UD"]
    # A name that ends in a slash is another repository.
    paths = sorted({entry[3:] for entry in entries if not entry.endswith("/")}.difference(deleted))
    git.apply("update-index", "--force-remove", paths=deleted)

    plain, in_lfs, left_out = [], [], {}
    for path, its_filter in zip(paths, git.filters_of(paths), strict=True):
        file = repository.root / as_argument(path)
        if obstacle := _obstacle(file, its_filter):
            left_out[path] = obstacle
        elif its_filter == "lfs" and _needs_pointer(file):
            in_lfs.append(path)
        else:
            plain.append(path)
    git.apply(*_ADD, paths=plain)
    if in_lfs:
        pointers = Path(repository.scratch_folder())
        for path in map(as_argument, in_lfs):
            _write_pointer(repository.root / path, pointers / path)
        git.apply(f"--work-tree={pointers}", *_ADD, paths=in_lfs)
    return left_out


class _AsTheUser:
    """Git with the user's own attributes, which may convert line ends, and with no filters."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        keys = r"^filter\..*\.(clean|process)$|^core\.attributesfile$"
        listing = repository.text("config", "-z", "--get-regexp", keys).split("\0")[:-1]
        self._filters: set[str] = set()
        personal = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        attributes = [f"{personal}/git/attributes"]
        for key, _, value in (entry.partition("\n") for entry in listing):
            if key.startswith("filter."):
                self._filters.add(key.removeprefix("filter.").rpartition(".")[0])
            else:
                attributes.append(as_argument(value))
        config = [*_QUIET, f"core.attributesFile={attributes[-2]}"]  # the last is jitguard's own
        config += [f"filter.{name}.{off}" for name in self._filters for off in _FILTER_OFF]
        self._pinned = [word for setting in config for word in ("-c", setting)]
        self._pinned += repository.without_hooks()

    def ask(self, *args: str, feed: bytes = b"") -> list[str]:
        return decode(self._repository.run(*self._pinned, *args, feed=feed)).split("\0")[:-1]

    def apply(self, *args: str, paths: list[str]) -> list[str]:
        feed = encode("\0".join([*paths, ""]))
        return self.ask(*args, "-z", "--stdin", feed=feed) if paths else []

    def filters_of(self, paths: list[str]) -> list[str | None]:
        if not self._filters:
            return [None] * len(paths)
        names = self.apply("check-attr", "filter", paths=paths)[2::3]
        return [name if name in self._filters else None for name in names]


def _obstacle(file: Path, its_filter: str | None) -> str | None:
    try:
        status = file.lstat()
    except (FileNotFoundError, NotADirectoryError):  # git takes it for deleted
        return None
    except OSError:
        return UNREADABLE
    if stat.S_ISLNK(status.st_mode) or stat.S_ISDIR(status.st_mode):
        return None
    if not stat.S_ISREG(status.st_mode) or not os.access(file, os.R_OK):
        return UNREADABLE
    if its_filter == "lfs":
        return None
    if its_filter and file.suffix != ".ipynb":  # a notebook's filter strips what is not scored
        return FILTERED
    return OVERSIZED if status.st_size > FILE_LIMIT else None


def _needs_pointer(file: Path) -> bool:
    """Git LFS leaves an empty file as it is, and also a pointer that was never downloaded."""
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as content:
        return content.read(len(_LFS_HEADER)) not in (b"", _LFS_HEADER)


def _write_pointer(file: Path, pointer: Path) -> None:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    pointer.parent.mkdir(parents=True, exist_ok=True)
    pointer.write_bytes(_LFS_HEADER + f"oid sha256:{digest}\nsize {file.stat().st_size}\n".encode())
    shutil.copymode(file, pointer)
