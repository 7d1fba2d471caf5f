"""An earlier commit as a finding quotes it, and whether the change's author already names it."""

import contextlib
import re
from typing import NamedTuple

from jitguard.git.change import subject_of
from jitguard.git.dates import day, seconds_in
from jitguard.git.process import decode
from jitguard.git.repository import Repository

SHORT_ID = 7

_LONGEST_QUOTE = 100
_SHORTEST_TELLING_SUBJECT = 16  # "Fix a crash" could be any commit's
_PULL_REQUEST = r"\((#\d+)\)$"


class Citation(NamedTuple):
    commit: str
    time: int
    message: str

    @property
    def short_id(self) -> str:
        return self.commit[:SHORT_ID]

    @property
    def title(self) -> str:
        return f"{quoted(subject_of(self.message))} ({day(self.time)})"

    def is_named_in(self, message: str | None) -> bool:
        """By its id, by its subject in quotes, or by the number of its pull request."""
        if not message:
            return False
        subject, text = subject_of(self.message), " ".join(message.split())
        if self.short_id in text:
            return True
        if len(subject) >= _SHORTEST_TELLING_SUBJECT and f'"{subject}' in text:
            return True
        number = re.search(_PULL_REQUEST, subject)
        return bool(number and re.search(rf"{number[1]}\b", text))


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
