"""A fix whose code a change rewrites. It is a fact, and no verdict on whether the fix survives."""

from typing import NamedTuple

IN_JSON = ("commit", "subject", "date", "is_security", "path", "line", "function", "tests")


class Stake(NamedTuple):
    commit: str  # the fix's full id
    subject: str
    date: str  # the day on which it was written: 2025-03-04
    is_security: bool
    path: str
    line: int  # in the new version of the file
    function: str | None  # None outside any
    tests: list[str]  # the ids of those that came with the fix and are still there
    message: str  # what the change does to the fix, without the place and without a full stop
    commands: list[str]  # for a shell at the repository's root, which run the first few `tests`
    is_by_merge: bool  # the resolution of a merge or a rebase takes from the fix
