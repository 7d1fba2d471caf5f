"""Fixes of brackets, commas, indentation or an import alone, which tokens do not show.

Tokens leave those out so as to see through a reformat. Such a fix is known by its exact lines.
"""

import zlib
from collections.abc import Iterable, Iterator

from jitguard.source.file_diff import FileDiff
from jitguard.source.lines import indent_of
from jitguard.source.passages import Passage, words_and_operators

Respelling = tuple[set[int], set[int]]  # the spellings that a hunk wrote, and those it replaced


def respellings_in(diff: FileDiff) -> Iterator[Respelling]:
    """For a patch with CONTEXT lines. A name that joins an import may rightly leave it again."""
    for before, after in diff.hunks_with_context():
        old_words, words = (set(words_and_operators(b" ".join(side))) for side in (before, after))
        hunk = by_spelling(before, after)
        if hunk.put_in and hunk.taken_out and not old_words < words:
            yield hunk.put_in, hunk.taken_out


def by_spelling(before: Iterable[bytes], after: Iterable[bytes]) -> Passage:
    """With one token for each line."""
    return Passage(tuple(filter(None, spellings(before))), tuple(filter(None, spellings(after))))


def spellings(lines: Iterable[bytes]) -> Iterator[int]:
    """A checksum of each line and of its step from the one above; 0 for a blank line.

    So to indent a whole block changes its first line alone. The kind of quote does not count.
    """
    above = 0
    for line in lines:
        if not (text := line.strip().replace(b"'", b'"')):
            yield 0
            continue
        indent = indent_of(line)
        yield zlib.crc32((b">" if indent > above else b"<" if indent < above else b"=") + text)
        above = indent
