"""The fixes at stake, as a git hook tells them."""

from collections.abc import Callable, Iterable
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
    how_to_see: Callable[[list[str]], str] = lambda commits: "",
) -> None:
    """Of several commits, a fix is told once, and those of security come first.

    `how_to_see` ends the line that counts the rest, and is given the names of their commits.
    """
    by_fix = {stake.commit: (commit, stake) for commit, stakes in by_commit for stake in stakes}
    ranked = sorted(by_fix.values(), key=lambda each: not each[1].is_security)
    for commit, stake in ranked[:_MOST_STAKES]:
        origin = f"{phrases.name_of(commit)} " if commit else ""
        say(origin + stake.message, stream)
        for step in phrases.next_steps(stake):
            print(_UNDER_THE_TEXT + visible(step), file=stream)
    if others := ranked[_MOST_STAKES:]:
        commits = dict.fromkeys(phrases.name_of(commit) for commit, _ in others if commit)
        more = counted(len(others), "more fix", "more fixes")
        print(f"{_UNDER_THE_TEXT}and {more}{how_to_see([*commits])}", file=stream)
