"""What one conversation has caused, and what it has been told.

A remark is the agent's if it first stood after one of its tools. So what stood when the user spoke
is not, nor what another conversation in the same worktree came upon first. A conversation that is
unknown, or whose state is lost, starts from what stands now.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from jitguard.agents.clients import Moment, Reply
from jitguard.report import conversation as words
from jitguard.report.conversation import EDIT, FINDING, FOLLOWED, GAP, TEST, Remark

_OF_THIS_LOOK = (TEST, FOLLOWED)  # they are made only for edits of the agent's


@dataclass
class Conversation:
    """It is stored as plain values."""

    mark: str = ""  # the place in the reflog after which commits are judged
    start: str = ""  # HEAD at that time
    stash: str = ""  # the newest entry at that time
    fingerprint: str = ""  # of the work tree at the last look
    standing: list[tuple[Any, ...]] = field(default_factory=list)  # remarks, at the last good look
    failure: str = ""  # why the last look gave no answer
    has_baseline: bool = False  # whether it is known what stood before the agent acted
    missed: str = ""  # why that was not known when it acted in this turn
    has_acted: bool = False  # in this turn
    is_held: bool = False  # until the turn ends again
    is_resumed: bool = False  # Gemini CLI does not say so when the turn ends again
    own: set[str] = field(default_factory=set)  # these two hold causes, and the others keys
    foreign: set[str] = field(default_factory=set)
    heard: set[str] = field(default_factory=set)  # by the agent, after a tool
    held_for: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)  # to the user

    @property
    def open_findings(self) -> list[Remark]:
        """The agent's, as long as the user has not seen them."""
        return [each for each in self._own_except(self.shown) if each.kind == FINDING]

    @property
    def known(self) -> set[str] | None:
        """None while all that stands will count as the user's."""
        return self.own | self.foreign | self.heard if self.has_baseline else None

    def notice(self, moment: Moment) -> None:
        """Before the look at the work tree."""
        if moment is Moment.PROMPT:
            self.has_acted, self.is_held, self.is_resumed, self.missed = False, False, False, ""
        elif moment is Moment.RESUMED:
            self.is_resumed = True
        elif moment is Moment.TOOL:
            self.has_acted = True
            self.missed = self.missed or ("" if self.has_baseline else self.failure)
        if not self.has_acted:  # whatever is new is the user's
            self.has_baseline = False

    def take_stock(self, others: Iterable["Conversation"]) -> None:
        """Settle whose each remark is, after a look that gave an answer."""
        remarks = map(Remark._make, self.standing)
        causes = {each.cause for each in remarks if each.kind not in _OF_THIS_LOOK}
        if not self.has_baseline:
            self.own &= causes
            self.foreign, self.has_baseline = causes - self.own, True
        new = causes - self.foreign - self.own
        self.own |= new
        for other in others:
            other.foreign |= new - other.own

    def after_tool(self) -> Reply:
        unheard = [] if self.failure else self._own_except(self.heard)
        news = [each for each in unheard if each.kind not in (GAP, EDIT, FOLLOWED)]
        text, told = words.after_tool(news)
        self.heard.update(each.key for each in told)
        self.heard.update(each.key for each in unheard if each.kind == FOLLOWED)
        return Reply(text)

    def at_end(self, was_held: bool) -> Reply:
        """Each finding holds one turn at most, and a turn that was held is never held again."""
        was_held |= self.is_resumed
        if self.is_held and not was_held:  # the same event once more
            return Reply()
        findings = self.open_findings
        unanswered = [each for each in findings if each.key not in self.held_for]
        self.is_held = bool(unanswered) and not (was_held or self.failure)
        if self.is_held:
            self.held_for.update(each.key for each in unanswered)
            self.heard |= self.held_for
            return Reply(words.hold(unanswered))
        gaps = [each for each in self._own_except(self.shown) if each.kind == GAP]
        cause = self.failure or self.missed
        if cause and self.has_acted and cause not in self.shown:
            gaps.append(Remark(GAP, cause, f"the agent's edits, or some of them: {cause}"))
        text, told = words.left([*findings, *gaps])
        self.shown.update(each.key for each in told)
        return Reply(to_user=text)

    def _own_except(self, keys: set[str]) -> list[Remark]:
        remarks = (each for each in map(Remark._make, self.standing) if each.key not in keys)
        return [each for each in remarks if each.cause in self.own or each.kind in _OF_THIS_LOOK]
