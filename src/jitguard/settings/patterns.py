"""Patterns from the settings. They may come with a clone, so they run in linear time."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache

_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "cntrl": "\x01-\x1f\x7f",
    "digit": "0-9",
    "graph": '"-.0-~!',
    "lower": "a-z",
    "print": " -.0-~",
    "punct": '"-.:-@[-`{-~!',
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_MOST_UNICODE_CLASSES = 2000  # RE2 takes some 30 KB for each, before it looks at its own limit
# An escaped character, or else a set in brackets, which is the group.
_BRACKETS = r"\\.|(\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]])*+\]?)"


@lru_cache(16)
def text_matcher(pattern: str) -> Callable[[str], bool]:
    """Whether a text holds the RE2 pattern."""
    import re2

    if pattern.lower().count("\\p") > _MOST_UNICODE_CLASSES:
        raise ValueError(f"must have at most {_MOST_UNICODE_CLASSES:,} Unicode classes")
    options = re2.Options()
    options.log_errors = False
    try:
        search = re2.compile(pattern.encode(), options).search
    except re2.error as error:
        raise ValueError("must be a regular expression in RE2's syntax") from error
    return lambda text: search(text.encode(errors="replace")) is not None


@lru_cache(16)
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """As `.gitignore` would have it: True, False after a `!`, or None where no line matches."""
    import re2
    from pathspec import GitIgnoreSpec

    lines = [re.sub(_BRACKETS, _without_posix_classes, pattern) for pattern in patterns]
    try:
        with warnings.catch_warnings(action="ignore"):  # of sets that Python may one day nest
            check_file = GitIgnoreSpec.from_lines(lines, backend="re2").check_file
    except (ValueError, re.error, re2.error) as error:
        raise ValueError("must hold patterns as in .gitignore") from error
    return lambda path: check_file(path.encode(errors="replace").decode()).include


def _without_posix_classes(found: re.Match[str]) -> str:
    """Git knows `[[:digit:]]`, and pathspec does not."""
    text = found[0]
    for name, members in _POSIX_CLASSES.items() if found[1] else ():
        text = text.replace(f"[:{name}:]", members)
    return text
