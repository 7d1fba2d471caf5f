"""Whether a commit's message says that it fixes a defect."""

import re

VERSION = 1  # raise it with any change of the answers: cached history depends on them

_FIX = re.compile(r"\b(fix(e[sd])?|bug|crash|regression|revert)\b", re.IGNORECASE)
_NOT_A_DEFECT = re.compile(r"\b(typos?|docs?|tests?|lint)\b", re.IGNORECASE)


def is_fix(message: str) -> bool:
    subject = message.partition("\n")[0]
    return bool(_FIX.search(subject)) and not _NOT_A_DEFECT.search(subject)
