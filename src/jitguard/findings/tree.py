"""Searches the code, scripts and settings of a commit for a word."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import methodcaller

from jitguard.budget import Budget
from jitguard.git.process import decode
from jitguard.git.repository import Repository
from jitguard.source.kinds import Kind, is_source, kind_of, why_left_out

MOST_FILES = 2500  # in one search, which a hook has to wait for

_LARGEST_FILE = 1 << 20
_REMEMBERED = 64 << 20  # bytes; neighbouring commits share nearly all their files


@lru_cache(1 << 16)
def may_refer(path: str) -> bool:
    """Prose may speak of what is gone, and so may a list of files to ignore."""
    if why_left_out(path) or path.endswith(("ignore", "attributes", "CODEOWNERS", ".ipynb")):
        return False
    return is_source(path) if kind_of(path) is Kind.TEST else kind_of(path).is_product


class Trees:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._listed: tuple[str, dict[str, str]] = ("", {})
        self._contents: dict[str, bytes] = {}  # by blob
        self._size = 0

    def files(self, commit: str) -> dict[str, str]:
        """The id of each path's blob. A link or a submodule has none."""
        if self._listed[0] != commit:
            listing = decode(self._repository.run("ls-tree", "-rz", "--full-tree", commit))
            entries = (entry.partition("\t") for entry in listing.split("\0")[:-1])
            blobs = {path: about[12:] if about[:3] == "100" else "" for about, _, path in entries}
            self._listed = commit, blobs
        return self._listed[1]

    def nearest(self, commit: str, path: str, is_wanted: Callable[[str], bool]) -> list[str]:
        """The wanted files. Where they are more than one search reads, those near `path` lead."""
        files = self.files(commit)
        paths = [each for each in filter(is_wanted, filter(may_refer, files)) if files[each]]
        if len(paths) > MOST_FILES:
            for folder in (path[: end + 1] for end, sign in enumerate(path) if sign == "/"):
                paths.sort(key=methodcaller("startswith", folder), reverse=True)
            paths.sort(key=is_source)  # settings name files far from their own, and are few
        return paths

    def holding(
        self, word: bytes, commit: str, paths: list[str], budget: Budget
    ) -> Iterator[tuple[str, bytes | None]]:
        """Those of the files that have the word, and None for each one that the clone lacks."""
        if self._size > _REMEMBERED:
            self._contents, self._size = {}, 0
        blobs, known = self.files(commit), self._contents
        unread = list({blobs[path] for path in paths} - known.keys())
        for blob, content in zip(unread, self._repository.objects(unread), strict=True):
            if content is not None:
                is_text = len(content) <= _LARGEST_FILE and b"\0" not in content[:8000]
                known[blob] = content if is_text else b""
                self._size += len(known[blob])
            budget.check()
        for path in paths:
            content = known.get(blobs[path])
            if content is None or word in content:
                yield path, content
