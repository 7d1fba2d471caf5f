"""Whether a message says that its commit takes another back, moves code, or is a kind of fix."""

import re

from jitguard.history.fix_messages import names_advisory
from jitguard.history.fix_words import BACKOUT

_REVERT = re.compile(
    r"(?:[^\s:]{1,40}: |\[[^\]]{1,40}\] |bug \d+ ?[:-] ){0,3}(?:partial(?:ly)? )?revert\b"
)
_RESTORES = ('revert "revert', "revert 'revert", 'reapply "')
_MOVES = re.compile(
    r"\b(?:mov|extract|split|refactor|reorgani|restructur|relocat|factor|consolidat|separat"
    r"|migrat|tid[iy]|clean|pull|inlin)"
)
_FIX = re.compile(r"\b(?:fix|fixes|fixed|bug)\b")
_CHORE = re.compile(r"typo|spell|\bdoc|test|lint|comment|warning|format|style|white ?space")
# GitHub gives the first of these subjects to the fix for a private security advisory.
_SECURITY = (
    r"^merge commit from fork|\bsecurity (?:fix|issue|bug|hole|flaw|problem)|^\W*security\b"
    r"|\(security\)|vulnerab|\b(?:xss|csrf|ssrf|xxe|redos|rce)\b|denial.of.service"
    r"|(?:path|directory) traversal|(?:sql|command|shell|header|code|crlf) injection"
    r"|open redirect|prototype pollution|timing attack|privilege escalation"
)
_LONGEST_SUBJECT = 300


def is_revert(message: str) -> bool:
    """A revert of a revert brings a change back, and so is none."""
    subject = BACKOUT.sub("revert", _subject(message))
    if any(start in subject for start in _RESTORES):
        return False
    if "revert" in subject and _REVERT.match(subject):
        return True
    return "\nThis reverts commit " in message


def may_move_code(message: str) -> bool:
    """A generous guess: it only decides which patches are worth reading."""
    return bool(_MOVES.search(_subject(message)))


def may_be_fix(message: str) -> bool:
    """Looser than the rule for a fix, which "pkg/build: fix a wrong target" does not pass."""
    subject = _subject(message)
    return bool(_FIX.search(subject)) and not _CHORE.search(subject)


def is_about_security(message: str) -> bool:
    """It names an advisory anywhere, or a kind of attack in its subject."""
    return bool(re.search(_SECURITY, _subject(message)) or names_advisory(message.lower()))


def _subject(message: str) -> str:
    return message.lstrip()[:_LONGEST_SUBJECT].partition("\n")[0].lower()
