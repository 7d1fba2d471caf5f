"""The files of a commit or of the index, and a search of them for words.

tree = Trees(repository).of(commit)
for path, content in tree.holding({b"lookup_rate"}, paths, budget): ...
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from jitguard.budget import UNLIMITED, Budget
from jitguard.git.process import NoMatchError, as_argument, decode, is_binary
from jitguard.git.repository import Repository

_REMEMBERED = 96 << 20  # bytes; neighbouring commits share nearly all their files
_MANY_FILES = 1000  # from here on, starting `git grep` pays
_FEW_WORDS = 24  # up to here, it is quickest to go through a file once for each
_ONLY_WORDS = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))
_LS_TREE = ("ls-tree", "-rz", "--full-tree")
_PLAIN = "100"  # how the mode begins, of all but links and submodules
_GREP = (
    *("grep", "--files-with-matches", "-z", "--fixed-strings", "--text", "--full-name"),
    *("--no-color", "--no-textconv", "--no-recurse-submodules"),
)


class TreeFile(NamedTuple):
    path: str
    blob: str
    size: int  # in bytes; none for one that the clone lacks


def files_of(repository: Repository, commit: str) -> dict[str, TreeFile]:
    """Without links and submodules."""
    return {
        path: TreeFile(path, blob, int(size) if size.isdigit() else 0)
        for path, (mode, _, blob, size) in _entries(repository, *_LS_TREE, "--long", commit)
        if mode.startswith(_PLAIN)
    }


def words_among(words: Collection[bytes], content: bytes) -> list[bytes]:
    """Those that it has whole. A word may have signs in it, as a file's name does."""
    if len(words) > _FEW_WORDS:
        parts = _by_longest_part(frozenset(words))
        present = parts.keys() & content.translate(_ONLY_WORDS).split()
        words = [word for part in (*present, b"") for word in parts.get(part, ())]
    return [word for word in words if word in content and _whole(word).search(content)]


@lru_cache(1)
def _by_longest_part(words: frozenset[bytes]) -> dict[bytes, list[bytes]]:
    found = defaultdict(list)
    for word in words:
        found[max(word.translate(_ONLY_WORDS).split(), key=len, default=b"")].append(word)
    return found


@lru_cache(1 << 14)
def _whole(word: bytes) -> re.Pattern[bytes]:
    """It begins with the word, so that `re` can skip to it."""
    return re.compile(rb"%s(?<!\w%s)(?!\w)" % (re.escape(word), re.escape(word)))


def _entries(repository: Repository, *command: str) -> Iterator[tuple[str, list[str]]]:
    for entry in decode(repository.run(*command)).split("\0")[:-1]:
        about, _, path = entry.partition("\t")
        yield path, about.split()


class Tree:
    def __init__(self, trees: "Trees", commit: str | None) -> None:
        self._trees, self._repository, self._commit = trees, trees.repository, commit

    @cached_property
    def blobs(self) -> dict[str, str]:
        """The id of each path's content. A link or a submodule has "" for one."""
        command, field = (
            ((*_LS_TREE, self._commit), 2) if self._commit else (("ls-files", "-sz"), 1)
        )
        entries = _entries(self._repository, *command)
        return {
            path: about[field] if about[0].startswith(_PLAIN) else "" for path, about in entries
        }

    def content(self, path: str) -> bytes | None:
        """None if there is no such file, or the clone lacks it."""
        blob = self.blobs.get(path)
        return self._repository.blob(blob) if blob else None

    def holding(
        self, words: Collection[bytes], paths: Collection[str], budget: Budget = UNLIMITED
    ) -> Iterator[tuple[str, bytes | None]]:
        """Those text files that have one of the words, and None for each that the clone lacks.

        Git searches on all cores, but forgets what it read. So it narrows only the first search.
        """
        paths = [path for path in paths if self.blobs[path]] if words else []
        is_worth_grep = len(paths) >= _MANY_FILES and len(words) <= _FEW_WORDS
        if is_worth_grep and not self._trees.has_searched and not self._repository.is_filtered:
            found = self._grep(words, paths, budget)
            paths = [path for path in paths if path in found]
        self._trees.has_searched, words = True, frozenset(words)
        contents = self._trees.contents([self.blobs[path] for path in paths], budget)
        for path, content in zip(paths, contents, strict=True):
            if content is None or words_among(words, content):
                yield path, content

    def _grep(self, words: Collection[bytes], paths: list[str], budget: Budget) -> set[str]:
        endings = {path.rpartition("/")[2].rpartition(".")[2] for path in paths}
        globs = ["*" + as_argument(re.sub(r"[][*?\\]", "?", ending)) for ending in endings]
        args = (*_GREP, "-f", "-", self._commit or "--cached", "--", *globs)
        try:
            names = self._repository.records(
                *args, end=b"\0", feed=b"\n".join(words), budget=budget
            )
            return {decode(name).removeprefix(f"{self._commit}:") for name in names}
        except NoMatchError:
            return set()


class Trees:
    """Remembers files from one search to the next."""

    def __init__(self, repository: Repository) -> None:
        self.repository, self.has_searched = repository, False
        self._contents: dict[str, bytes] = {}  # by blob
        self._size = 0

    def of(self, commit: str | None) -> Tree:
        """None stands for what is staged."""
        return Tree(self, commit)

    def contents(self, blobs: list[str], budget: Budget) -> Iterator[bytes | None]:
        """A binary file reads as empty."""
        if self._size > _REMEMBERED:
            self._contents, self._size = {}, 0
        known = [self._contents.get(blob) for blob in blobs]
        unread = [blob for blob, content in zip(blobs, known, strict=True) if content is None]
        read = self.repository.objects(unread)
        for blob, content in zip(blobs, known, strict=True):
            budget.check()
            if content is None and (content := next(read)) is not None:
                content = b"" if is_binary(content) else content
                if self._size <= _REMEMBERED:
                    self._contents[blob] = content
                    self._size += len(content)
            yield content
