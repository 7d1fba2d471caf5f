"""The commits that later messages name, by hash, as the cause of a defect."""

import re

from jitguard.history.fix_messages import is_fix
from jitguard.labels.log import Commit, Log

_LONGEST_MESSAGE = 20_000
_MOST_CULPRITS = 5  # a longer list is a change log
_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
_QUOTED_SUBJECT = re.compile(r'^(revert|reapply):? ".*')
_MENTION = re.compile(
    r"(?:\b(?:the )?(?:git )?(?:commit|commits|cset|changeset|revision|rev|patch|change):? )?"
    r"[\[(`<]?(?:https?://\S{1,200}/commits?/|(?<![\w/.-]))([0-9a-f]{7,64})\b(?![/-]\w|\.\.)"
    r"[\]`>]?"
    # Its subject, whose words are not this author's.
    r'(?:,? ?\(".{0,200}?"(?:, [\d-]+)?\)| \((?:[^()]|\([^()]{0,80}\)){0,200}\)|,? "[^"]{0,200}")?'
)
_MARK = "\N{SECTION SIGN}"  # stands for a mention
_LEAD = rf"(?:{_MARK}(?:,| and|, and| &)? )*$"  # earlier mentions in one list
_GAP = rf"[^.;{_MARK}]"  # within a sentence
_DEFECT = r"(?:regressions?|bugs?|crash|leak|breakage|mistake|oversight|race|deadlock|segfault)"
_BY = r"(?:in|by|with|since|from|after|as of)"
_WHEN = r"(?:(?:in )?v?\d[\w.-]*,? (?:in |by |with )?)?"  # "in 2.4 by"

# Words before a mention that blame it, whatever else the message says.
_BLAMED = re.compile(
    rf"(?:(?:^|\n)(?:fixes|fixes-commit|regressed-by|introduced-by|caused-by|broken-by):?"
    rf"|\b(?<!-)(?:reverts?|reverting|back(?:s|ed|ing)? out):?"
    rf"|\b(?:regress(?:ed|ions?)|broken?|{_DEFECT}) {_BY}:?"
    rf"|\b{_DEFECT}\b{_GAP}{{0,60}}\b(?:introduced|caused|appeared|crept in) {_WHEN}{_BY}:?"
    rf"|\bbisected (?:down )?to) {_WHEN}{_LEAD}"
)
# Those that blame it only in a message that says it is a fix.
_BLAMED_IN_A_FIX = re.compile(
    rf"(?:\b(?:fix|fixes|fixing|fix up)"
    rf"|(?:^|\n|[.(] ?|\b(?:this|it|issue|problem|error|failure|typo)\b{_GAP}{{0,20}})"
    rf"(?:introduced|caused) {_GAP}{{0,25}}?{_BY}:?"
    rf"|\b(?:missed|overlooked|forgotten|(?:accidentally|mistakenly|inadvertently) \w+) {_BY}"
    rf"|(?:^|\n|\. )(?:since|after)) {_WHEN}{_LEAD}"
)
_BROKE = re.compile(
    r",? (?:which |that |has |had |\w+ly )*"
    rf"(?:broke|breaks|regressed|(?:introduced|caused) (?:an? |the |some )?(?:\w+ )?{_DEFECT})\b"
)
_ERRED = re.compile(
    r",? (?:which |that |has |had )*"
    r"(?:caused|forgot|missed|failed to|overlooked|accidentally|mistakenly|inadvertently"
    r"|incorrectly|wrongly|unintentionally|erroneously)\b"
)
_DENIED = re.compile(rf"(?:\bnot|n't|\bno need to|\binstead of|\brather than) {_GAP}{{0,30}}$")


def culprits_of(fix: Commit, history: Log) -> list[str]:
    named = dict.fromkeys(map(history.expand, blamed_hashes(fix.message)))
    return [commit for commit in named if commit and history.is_ancestor(commit, fix.id)]


def blamed_hashes(message: str) -> list[str]:
    text = message[:_LONGEST_MESSAGE].lower()
    if not _HASH.search(text) or text.startswith(('revert "revert', 'reapply "')):
        return []
    parts = _MENTION.split(_unwrapped(_QUOTED_SUBJECT.sub("", text)))
    says_fix = is_fix(message)
    blamed, before = [], ""
    for ahead, name, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        before = (before + ahead)[-160:]
        if not _DENIED.search(before) and (
            _BLAMED.search(before)
            or _BROKE.match(after)
            or (says_fix and (_BLAMED_IN_A_FIX.search(before) or _ERRED.match(after)))
        ):
            blamed.append(name)
        before += _MARK
    return blamed if len(set(blamed)) <= _MOST_CULPRITS else []


def _unwrapped(text: str) -> str:
    """One line for each paragraph and each trailer."""
    paragraphs = re.split(r"\n\s*\n|\n(?=[\w-]+: |fixes )", text)
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
