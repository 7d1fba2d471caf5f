"""The sentence of a fix's message that says why it was made."""

import re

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
    parts = re.split(r"\n\s*\n|\n\s*(?=[-*] )|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s", prose)
    sentences = [" ".join(words) for words in map(str.split, parts) if len(words) >= _FEWEST_WORDS]
    sentences = [each for each in sentences if each.strip("-*. ") not in subject]
    # A list is mostly the subjects of squashed commits, so it serves only where it gives a cause.
    unlisted = (each for each in sentences if not each.startswith(("- ", "* ")))
    if why := next(filter(_CAUSE.search, sentences), None) or next(unlisted, None):
        why = why.removeprefix("- ").removeprefix("* ")
    return f"{why[:_LONGEST_SENTENCE]}..." if why and len(why) > _LONGEST_SENTENCE else why
