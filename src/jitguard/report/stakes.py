"""The fixes at stake, as a git hook tells them."""

from collections.abc import Iterable
from typing import TextIO

from jitguard.report import phrases
from jitguard.report.plain import say, visible
from jitguard.stakes.stake import Stake
from jitguard.wording import counted

_MOST_STAKES = 3
_UNDER_THE_TEXT = " " * len("jitguard: ")


def write_stakes(
    by_commit: Iterable[tuple[str | None, list[Stake]]],
    stream: TextIO,
    is_stopped: bool,
    in_full: bool = False,
) -> None:
    """Of several commits, a fix is told once, and those of security come first."""
    by_fix = {stake.commit: (commit, stake) for commit, stakes in by_commit for stake in stakes}
    ranked = sorted(by_fix.values(), key=lambda each: not each[1].is_security)
    most = len(ranked) if in_full else _MOST_STAKES
    for commit, stake in ranked[:most]:
        origin = f"{phrases.name_of(commit)} " if commit else ""
        say(origin + stake.message, stream)
        for step in phrases.next_steps(stake):
            print(_UNDER_THE_TEXT + visible(step), file=stream)
    if others := ranked[most:]:
        commits = dict.fromkeys(phrases.name_of(commit) for commit, _ in others if commit)
        # By the time that this is read, the staged change is committed, unless it was stopped.
        revisions = [*commits] or ([] if is_stopped else ["HEAD"])
        more = counted(len(others), "more fix", "more fixes")
        print(f"{_UNDER_THE_TEXT}and {more}: jitguard score", *revisions, file=stream)
