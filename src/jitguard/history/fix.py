"""The record of one fix: the code that it wrote, its functions and its tests.

`gained` alone rules most fixes out, so each other part is loaded when it is asked for.
"""

from jitguard.history.fix_code import FixedFile, Gist
from jitguard.history.fix_reader import FixReader
from jitguard.history.index import FIX, REVERT
from jitguard.history.repairs import FixTest


class FixRecord:
    """A fix, a revert, or a commit that added a guard together with a test."""

    def __init__(self, commit: str, time: int, flags: int, gist: Gist, reader: FixReader) -> None:
        self.commit, self.time, self._reader = commit, time, reader
        self.is_revert = bool(flags & REVERT)
        self.is_sure = flags & (FIX | REVERT) == FIX  # no revert, and more than a word says "fix"
        self.adds_guard, self.is_security = gist.adds_guard, gist.is_security
        self.gained = memoryview(gist.gained).cast("q")  # the phrases that it wrote
        self.respellings = gist.respellings

    @property
    def files(self) -> list[FixedFile]:
        return self._reader.files(self.commit)

    @property
    def functions(self) -> dict[str, list[str]]:
        """Those that were there and whose logic it changed, by each file's path in the fix."""
        [repair] = self._reader.repairs.read([self.commit])
        return repair.functions if repair else {}

    @property
    def tests(self) -> list[FixTest]:
        return self._reader.repairs.tests(self.commit)
