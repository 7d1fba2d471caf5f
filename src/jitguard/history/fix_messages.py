"""Whether a commit's message says that it fixes a defect.

A marker that the author chose decides. Without one, the words of the subject do, and then the body.
"""

import re

from jitguard.history import fix_words
from jitguard.settings import Settings
from jitguard.settings.patterns import text_matcher

_LONGEST_SUBJECT = 300
_LONGEST_BODY = 4000
_SIGNS = b'!"#$%&()*+,-./:;<=>?@[\\]^`{|}~'
_SPACED = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_PLAIN_SIGNS = str.maketrans("\uff08\uff09\uff1a\u2019", "():'")  # full-width and curly ones
_AMBIGUOUS = frozenset(fix_words.OTHER_SENSES)

# What comes before a title: "PROJ-12: ", "Bug 12 - ", "Merged PR 12: ", "[3.11] ".
_PREFIXES = re.compile(
    r"(?:[\[( ]*(?:(?!cve-|ghsa-)[a-z][a-z0-9]+-|(?:merged pr|pull request|bug) #?|(?:ab)?#"
    r"|(?<=\[)\d+\.)\d+\b(?:[\]) ;,.-]|:(?![a-z_]+:))*)+"
)
# "fix(cart)!:", "BUG/MINOR:", also behind tags such as "[core]".
_TYPE = re.compile(r"(?:\[[^\]]*\] ?)*([a-z]+)(?: ?\(([^)]*)\)|/[a-z]+)?!? ?:")

# The hook imports this module for one message, so `re` compiles these only when they are needed.
_TITLE_IN_BODY = r"Merged in \S+ \(pull request #\d+\)|Merge pull request #\d+ from "
_EMOJI = r"(:[a-z0-9_+-]+:|[^\w\s\0-~])[\ufe0f ]*"
_ADVISORY = r"\bcve-\d{4}-\d{4}|\bghsa(?:-[0-9a-z]{4}){3}\b"
_CLOSES = r"\b(?:fix(?:e[sd])?|resolve[sd]?):? (?:issue )?(?:#|gh-|https?://\S+/issues/)\d+"
# "GPS fix indicator" names a thing; "a check to fix it" and "a fix for it" do not.
_FIX_IN_NAME = (
    r"\b(?!(?:and|or|to|also|then|plus|that|which|will|should|bug|hot) )(\w+) fix "
    r"(?!(?:for|to|in|of|on|from|by|when|with|that|and|so|as|the|an?|bugs?|issues?)\b)(?=[a-z])"
)
_ASIDE = r" (?:and|when|while|if|with|by|after|that|which|so|found|reported) |[,;+] "
_TEST_NAME = r"Test(?:s?\b|[A-Z])|\btest[A-Z_]"
_PHRASE = r"\b(?:(?:do|does|is|are|can|may|must) not|not work|make sure|false positive|work around)"
_PHRASE_WORDS = frozenset(["not", "sure", "false", "around"])
_BODY_CLOSES = r"\bfix(?:e[sd])?:? (?:issue )?(?:#|gh-|https?://\S+/issues/)\d+"
_BODY_FIX = (
    r"\nfixes:? +(?:commit )?[0-9a-f]{7,64}\b|\nthis reverts commit "
    r"|regress(?:ion|ed) (?:was )?(?:in|from|since|by|introduced|caused)\b"
    r"|bug (?:was )?(?:introduced|in [0-9a-f]{7})"
    r"|fix(?:e[sd])? (?:an?|the) (?:[\w-]+ ){0,2}(?:bug|crash|regression|leak|race|deadlock)\b"
)


def says_fix(message: str, settings: Settings) -> bool:
    """By the repository's own pattern, or else by the built-in rules."""
    pattern = settings.fix_pattern
    return is_fix(message) if pattern is None else text_matcher(pattern)(message)


def is_fix(message: str) -> bool:
    subject, _, body = message.lstrip().partition("\n")
    if subject.startswith("Merge") and re.match(_TITLE_IN_BODY, subject):
        subject, _, body = body.lstrip().partition("\n")
    subject = subject[:_LONGEST_SUBJECT]
    emoji, text = _split_title(subject.lower())
    text = fix_words.BACKOUT.sub("revert", text)
    marked = _marked(emoji, text)
    return _worded(subject, text, body) if marked is None else marked


def _split_title(text: str) -> tuple[list[str], str]:
    """The emoji that lead a subject, and what follows them and any prefixes."""
    if not text.isascii():
        text = text.translate(_PLAIN_SIGNS)
    emoji: list[str] = []
    while True:
        if prefixes := _PREFIXES.match(text):
            text = text[prefixes.end() :]
        sign = (text[:1] == ":" or not text[:1].isascii()) and re.match(_EMOJI, text)
        if not sign:
            return emoji, text
        emoji.append(sign[1])
        text = text[sign.end() :]


def _marked(emoji: list[str], text: str) -> bool | None:
    """What an explicit marker says; None without one."""
    if not fix_words.FIX_EMOJI.isdisjoint(emoji):
        return True
    if (stated := _TYPE.match(text)) and stated[1] in fix_words.FIX_TYPES:
        # Renovate gives every upgrade this type, so that it is released.
        return stated[2] != "deps" or _verb(text) not in fix_words.UPGRADES
    if (stated and stated[1] in fix_words.OTHER_TYPES) or fix_words.OTHER_EMOJI.intersection(emoji):
        is_disputed = names_advisory(text) and not fix_words.FIX.isdisjoint(_words(text))
        return None if is_disputed else False
    # GitHub gives the first of these subjects to the fix for a private security advisory.
    if text.startswith(("merge commit from fork", "cve-", "ghsa-", "[fix]", "[bugfix]")):
        return True
    return None


def _worded(subject: str, text: str, body: str) -> bool:
    closes = 0
    if "fix" in text or "resolve" in text:  # "Fixes #12" closes a feature request as readily
        text, closes = re.subn(_CLOSES, "", text)
    if " fix " in text and _verb(text) in fix_words.ADDITIONS:
        text = re.sub(_FIX_IN_NAME, r"\1 ", text)
    words = _words(text)
    if _is_chore(subject, text, words):
        return False
    if not fix_words.FIX.isdisjoint(words):
        return words[0] not in ("merge", "reapply") and words[:2] != ["revert", "revert"]
    if names_advisory(text):
        return True
    if not text.isascii() and any(word in text for word in fix_words.CJK_FIX):
        return True
    verb = _verb(text)
    if verb in fix_words.FIX_VERBS:
        return True
    is_new_work = verb in fix_words.NEW_WORK and " missing " not in text
    if not is_new_work and (closes or _names_symptom(text, words)):
        return True
    body = "\n" + body[:_LONGEST_BODY].lower()
    if verb not in fix_words.UPGRADES and names_advisory(body):  # not in quoted release notes
        return True
    if "fix" not in body and "regress" not in body and "revert" not in body and "bug " not in body:
        return False
    return bool(re.search(_BODY_FIX, body) or (not is_new_work and re.search(_BODY_CLOSES, body)))


def _words(text: str) -> list[str]:
    """Its English words, without those that are used in another sense."""
    # Other letters become spaces: Chinese and Japanese put none around an English word.
    words = text.encode("ascii", "replace").translate(_SPACED, b"'").decode().split()
    if _AMBIGUOUS.isdisjoint(words):
        return words
    padded = ["", *words, ""]
    return [
        word
        for before, word, after in zip(padded, words, padded[2:], strict=False)
        if not (before and after in fix_words.OTHER_SENSES.get(word, ()))
        and before not in fix_words.OTHER_SENSES_AFTER.get(word, ())
    ]


def _verb(text: str) -> str:
    """The first word after any "area: " or "[area] "."""
    title = text.rpartition(": ")[2]
    if title.startswith("["):
        title = title.rpartition("] ")[2]
    return title.lstrip(" .,:*-").partition(" ")[0].rstrip(".,:;!")


def _is_chore(subject: str, text: str, words: list[str]) -> bool:
    if "est" in subject and re.search(_TEST_NAME, re.split(_ASIDE, subject, maxsplit=1)[0]):
        return True
    if not text.isascii() and any(word in text for word in fix_words.CJK_CHORE):
        return True
    if fix_words.CHORE.isdisjoint(words) and fix_words.LIKELY_CHORE.isdisjoint(words):
        return False
    topic = set(_words(re.split(_ASIDE, text, maxsplit=1)[0]))  # not "... and add a test"
    if not fix_words.CHORE.isdisjoint(topic):
        return True
    if not fix_words.FORMATTED.isdisjoint(topic):
        topic.discard("formatting")
    if "compiler" in text.rpartition(": ")[0]:  # a part of the product
        topic.discard("compiler")
    return not fix_words.LIKELY_CHORE.isdisjoint(topic) and fix_words.HARM.isdisjoint(words)


def names_advisory(text: str) -> bool:
    """For a text in lower case."""
    return ("cve-" in text or "ghsa-" in text) and bool(re.search(_ADVISORY, text))


def _names_symptom(text: str, words: list[str]) -> bool:
    return (
        not fix_words.HARM.isdisjoint(words)
        or not fix_words.SYMPTOM.isdisjoint(words)
        or ("exception" in text and any(word.endswith("exception") for word in words))
        or (not _PHRASE_WORDS.isdisjoint(words) and bool(re.search(_PHRASE, text)))
    )
