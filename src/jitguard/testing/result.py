"""The answer of `jitguard tests`."""

from typing import NamedTuple

TOP = 10  # tests, unless another number is asked for
FIRST_FEW = 5  # in a report that is about more than tests


class RankedTest(NamedTuple):
    id: str  # as its runner spells it
    path: str
    line: int
    runner: str | None
    reason: str


class Unreached(NamedTuple):
    """A changed function to which no test seems to lead."""

    path: str
    line: int
    function: str


class TestsToRun(NamedTuple):
    """A ranking. It never means that the other tests may be skipped."""

    tests: list[RankedTest]  # the likeliest to fail first
    commands: list[str]  # for a shell at the repository's root
    unreached: list[Unreached]
    notes: list[str]  # why there are no tests, or what was not looked at

    @property
    def is_worth_showing(self) -> bool:
        """To someone who did not ask for tests."""
        return bool(self.tests or self.unreached)
