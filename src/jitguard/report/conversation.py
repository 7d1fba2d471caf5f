"""What a coding agent hears unasked, and what its user is shown when a turn ends."""

from collections.abc import Callable
from typing import NamedTuple

from jitguard.report.plain import abridged, visible
from jitguard.report.quoting import WARNING, data

FINDING, STAKE, TEST = "finding", "stake", "test"
GAP = "gap"  # something that was not checked
# These two are never said. They show where tests are worth looking for.
EDIT = "edit"  # a hunk
FOLLOWED = "followed"  # a function whose tests were looked for

_ROOM = 1400  # characters of an answer, before the line that counts what did not fit
_LONGEST_VALUE = 300
HOLD = (
    "jitguard: these findings about your edits still stand. For each one, restore what was lost, "
    "or tell the user why the change is right."
)


class Remark(NamedTuple):
    kind: str
    key: str  # the same for as long as it is the same news
    text: str = ""
    place: str = ""
    rule: str = ""
    part: str = ""  # the same news may have several causes
    tests: tuple[str, ...] = ()  # that came with a fix at stake

    @property
    def cause(self) -> str:
        """It is either the agent's or not."""
        return self.key + self.part


def after_tool(remarks: list[Remark]) -> tuple[str, list[Remark]]:
    """The text, and those of the remarks that fit into it."""
    return _listed(f"jitguard, about your edits. {WARNING}", remarks, _for_agent)


def hold(findings: list[Remark]) -> str:
    return _listed(f"{HOLD} {WARNING}", findings, _for_agent)[0]


def left(remarks: list[Remark]) -> tuple[str, list[Remark]]:
    return _listed("jitguard, about what the agent left:", remarks, _for_user)


def _listed(
    heading: str, remarks: list[Remark], row_of: Callable[[Remark], str]
) -> tuple[str, list[Remark]]:
    """A key stands once, and the remarks on the commits of one finding share a row."""
    firsts: dict[str, Remark] = {}
    rows: dict[str, list[Remark]] = {}
    for remark in remarks:
        rows.setdefault(row_of(firsts.setdefault(remark.key, remark)), []).append(remark)
    text, told = heading if remarks else "", list[Remark]()
    for count, (row, sharing) in enumerate(rows.items()):
        if len(longer := f"{text}\n- {row}") > _ROOM:
            return f"{text}\n- and {len(rows) - count:,} more", told
        text, told = longer, told + sharing
    return text, told


def _for_agent(remark: Remark) -> str:
    if remark.kind == TEST:
        return f"a test to run: {_short(remark.text)}"
    label = "check that this fix survives" if remark.kind == STAKE else remark.rule
    return f"{label} at {_short(remark.place)}: {_short(remark.text)}"


def _for_user(remark: Remark) -> str:
    row = (
        f"{remark.place}: {remark.text}"
        if remark.kind == FINDING
        else f"not checked: {remark.text}"
    )
    return abridged(visible(row), 2 * _LONGEST_VALUE)


def _short(text: str) -> str:
    """An escape is several characters long."""
    longest = _LONGEST_VALUE
    while len(quoted := data(text, longest)) > _LONGEST_VALUE:
        longest = longest * 3 // 4
    return quoted
