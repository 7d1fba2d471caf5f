"""A hunk as the lines of code and the tokens that it changed."""

import string
from collections import Counter
from functools import cached_property
from itertools import compress

from jitguard.git.change import ChangedFile
from jitguard.source.edits import Edit, read_edits


def _blanking_all_but(kept: str) -> bytes:
    return bytes(byte if chr(byte) in kept else ord(" ") for byte in range(256))


_WORDS = _blanking_all_but(string.ascii_letters + string.digits + "_")
_OPERATORS = _blanking_all_but("-+*/%&|^<>=!~?")


def tokens(text: bytes) -> list[bytes]:
    """Its words, and then its operators. A regular expression takes several times as long."""
    return text.translate(_WORDS).split() + text.translate(_OPERATORS).split()


class Rewrite:
    def __init__(self, edit: Edit) -> None:
        self.edit, self.hunk = edit, edit.hunk
        self.old_code, self.new_code = edit.old.code(), edit.new.code()
        self.keeps_code = self.old_code == self.new_code  # line for line, spaces aside

    @property
    def took(self) -> frozenset[bytes]:
        """The tokens of which there are fewer than before."""
        return self._took_and_brought[0]

    @property
    def brought(self) -> frozenset[bytes]:
        """The tokens of which there are more than before."""
        return self._took_and_brought[1]

    @cached_property
    def _took_and_brought(self) -> tuple[frozenset[bytes], frozenset[bytes]]:
        old = tokens(b" ".join(compress(self.hunk.deleted, self.old_code)))
        new = tokens(b" ".join(compress(self.hunk.added, self.new_code)))
        if not old or not new:  # as in a new file, where counting would take long
            return frozenset(old), frozenset(new)
        before, after = Counter(old), Counter(new)
        return frozenset(before - after), frozenset(after - before)


class Rewrites:
    """Those of one commit. Each file is read once, and only if it is asked about."""

    def __init__(self) -> None:
        self._by_path: dict[str, list[Rewrite]] = {}

    def of(self, file: ChangedFile) -> list[Rewrite]:
        if file.path not in self._by_path:
            self._by_path[file.path] = read_rewrites(file)
        return self._by_path[file.path]


def read_rewrites(file: ChangedFile) -> list[Rewrite]:
    return list(map(Rewrite, read_edits(file)))
