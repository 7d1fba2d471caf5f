"""What `hotspots` answers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Trend = Literal["rising", "steady", "falling", "new"]


class Fix(NamedTuple):
    commit: str
    time: int  # the author date
    subject: str


@dataclass(frozen=True)
class Hotspot:
    """A file or a function that was fixed in the last two years."""

    path: str
    function: str | None  # None for the whole file
    line: int
    fixes: list[Fix]  # newest first
    last_year: int  # how many of them
    trend: Trend
    changes: int  # all commits to its file in the two years


class StandingFix(NamedTuple):
    commit: str
    time: int
    subject: str
    lines: list[int]  # those that it wrote, as the file on disk numbers them
    is_security: bool
    why: str | None  # the sentence of its message that says so
    tests: list[str]  # the ids of those that came with it and are still there
    commands: list[str]  # which run the first few of them


@dataclass(frozen=True)
class Hotspots:
    commit: str  # HEAD
    time: int  # when HEAD was committed, which is where the two years end
    path: str  # the file or folder that was asked about; "" for all
    line: int | None  # the first that was asked about
    files: list[Hotspot]  # the most fixed first
    functions: list[Hotspot]
    standing: list[StandingFix] | None  # newest first; None for a folder
    notes: list[str]
    end: int | None = None  # the last line that was asked about
    function: str | None = None  # if those lines were asked for by its name

    @property
    def fixes(self) -> list[Fix]:
        """Those of all `files`, once each."""
        return newest_first({fix for file in self.files for fix in file.fixes})


def newest_first(fixes: set[Fix]) -> list[Fix]:
    return sorted(fixes, key=lambda fix: (fix.time, fix.commit), reverse=True)
