"""An earlier commit as a finding quotes it, and whether the change's author already names it."""

import contextlib
import re
from typing import NamedTuple

from jitguard.git.change import subject_of
from jitguard.git.dates import day, seconds_in
from jitguard.git.process import decode
from jitguard.git.repository import Repository
from jitguard.history.message_kinds import is_about_security, is_revert
from jitguard.wording import short_id

_LONGEST_QUOTE = 100
_SHORTEST_TELLING_SUBJECT = 16  # "Fix a crash" could be any commit's
_PULL_REQUEST = r"\((#\d+)\)$"
# GitHub gives one of these subjects to the fix for a private security advisory.
_SAYS_NOTHING = r"Merge (?:commit from fork|pull request from GHSA\S+)"
_TRAILER = r"[\w-]+-by: "


class Citation(NamedTuple):
    commit: str
    time: int
    message: str

    @property
    def short_id(self) -> str:
        return short_id(self.commit)

    @property
    def subject(self) -> str:
        """Or the first line below it, where a forge wrote the subject."""
        subject = subject_of(self.message)
        below = subject_of(self.message.lstrip().partition("\n")[2]).lstrip("* ")
        if below and re.fullmatch(_SAYS_NOTHING, subject) and not re.match(_TRAILER, below):
            return below
        return subject

    @property
    def title(self) -> str:
        kind = "a security fix, " if is_about_security(self.message) else ""
        return f"{quoted(self.subject)} ({kind}{day(self.time)})"

    @property
    def pull_request(self) -> str | None:
        """Such as "#12", which a forge adds to the subject as it merges one."""
        number = re.search(_PULL_REQUEST, self.subject)
        return number[1] if number else None

    def is_named_in(self, message: str | None) -> bool:
        """By its id, by its subject in quotes, or by the number of its pull request."""
        if not message:
            return False
        subject, text = self.subject, " ".join(message.split())
        if self.short_id in text:
            return True
        if len(subject) >= _SHORTEST_TELLING_SUBJECT and f'"{subject}' in text:
            return True
        is_listed = subject in (line.strip().removeprefix("* ") for line in message.splitlines())
        if is_listed and not is_revert(subject_of(message)):
            text = message.replace(subject, "")  # a merge or a squash lists it, number and all
        return bool(self.pull_request and re.search(rf"{self.pull_request}\b", text))


def cite(commit: str, repository: Repository) -> Citation:
    """From the commit's own object, as starting git for each takes longer than the rules do."""
    headers, _, message = (repository.blob(commit) or b"").partition(b"\n\n")
    time = re.search(rb"\nauthor .*> (\d+)", headers)
    if encoding := re.search(rb"\nencoding (\S+)", headers):
        with contextlib.suppress(LookupError, ValueError):  # then git too leaves it as it is
            message = message.decode(decode(encoding[1])).encode()
    return Citation(commit, seconds_in(time[1]) if time else 0, decode(message))


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    if len(text) > longest:
        text = text[:longest].rsplit(" ", 1)[0] + "..."
    return f'"{text}"'
