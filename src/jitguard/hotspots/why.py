"""The sentence of a fix's message that says why it was made."""

import re

from jitguard.git.change import subject_of

_LONGEST_MESSAGE, _LONGEST_SENTENCE = 10_000, 300
_FEWEST_WORDS = 4
# Code, a quotation, a heading, a trailer, a checklist, or a line that only points elsewhere.
_NO_PROSE = re.compile(
    r"(?im)^(?:(?: {4}|\t|[>#|]|\s*[-*] \[.\]).*|[\w-]+-(?:by|id|to):.*|(?:[\w ]{1,20}:? )?https?://\S+"
    r"|(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|see|refs?|authors?|reviewers?):? \S*[#\d<].*"
    r"|(?:authors?|reviewers?):.*|\(cherry picked .*|-{3,})$"
)
_CAUSE = re.compile(
    r"(?i)\b(?:because|since|otherwise|so that|due to|caus\w+|leads? to|led to|result\w* in"
    r"|would|could|previously|used to|no longer|prevent\w*|avoid\w*|fail\w*|crash\w*|broke\w*)\b"
)


def why_in(message: str, subject: str) -> str | None:
    """The first that names a cause or a consequence, or else the first. None without a body."""
    body = message.lstrip()[:_LONGEST_MESSAGE].partition("\n")[2].replace("\r", "")
    prose = _NO_PROSE.sub("", "\n".join(body.split("```")[::2]))
    parts = re.split(r"\n\s*\n|\n\s*[-*] |(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s", f"\n{prose}")
    sentences = [" ".join(part.split()).removeprefix("* ") for part in parts]
    said = subject, subject_of(message)
    sentences = [
        each
        for each in sentences
        if len(each.split()) >= _FEWEST_WORDS and not any(each.rstrip(".") in one for one in said)
    ]
    why = next(filter(_CAUSE.search, sentences), next(iter(sentences), None))
    return f"{why[:_LONGEST_SENTENCE]}..." if why and len(why) > _LONGEST_SENTENCE else why
