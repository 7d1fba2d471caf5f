"""One version of a file. Each way to read it is worked out when it is first asked for."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from jitguard.source.detection import needs_first_line, syntax_of_file
from jitguard.source.lines import Lines, Reading, joined, lines_of, read_file
from jitguard.source.outline import Outline, outline_of_lines
from jitguard.source.own_lines import ends_lines_with_returns
from jitguard.source.passages import phrases_in, tokens_of
from jitguard.source.syntax import Syntax
from jitguard.store.bounded import BoundedCache

# By path, language and code. One commit's new version is the next one's old version.
_outlines = BoundedCache[tuple[str, str, bytes], Outline](8 << 20)


class FileVersion:
    """Every list has an entry for each line. A file that the clone lacks reads as empty."""

    def __init__(self, path: str, syntax: Syntax, fetch: Callable[[], bytes | None]) -> None:
        self._path, self.syntax, self._fetch = path, syntax, fetch

    @cached_property
    def content(self) -> bytes:
        return self._fetch() or b""

    @cached_property
    def lines(self) -> list[bytes]:
        return lines_of(self.content)

    @cached_property
    def reading(self) -> Reading:
        return read_file(self.content, self.syntax)

    @cached_property
    def marked(self) -> list[bytes]:
        """Without comments, and with strings marked as in `Lines.text`."""
        return self.reading.lines.split()

    @cached_property
    def code(self) -> list[bytes]:
        """Without comments, and with strings as they are written."""
        return self.reading.lines.written()

    def part(self, span: "slice[int, int, None]") -> Lines:
        return Lines(joined(self.marked[span]), self.syntax)

    @cached_property
    def tokens(self) -> tuple[int, ...]:
        return tokens_of(self.reading.lines)

    @cached_property
    def phrases(self) -> Counter[int]:
        return phrases_in(self.tokens)

    @cached_property
    def outline(self) -> Outline:
        lines = self.reading.lines
        key = self._path, self.syntax.name, lines.text
        return _outlines.get(key) or _outlines.keep(key, outline_of_lines(lines), len(lines.text))


def version_of(path: str, content: bytes) -> FileVersion:
    """For a file that the change does not touch."""
    if ends_lines_with_returns(path, content):
        content = joined(content.splitlines())
    return FileVersion(path, syntax_of_file(path, content), lambda: content)


def choose_syntax(path: str, fetch: Callable[[], bytes | None]) -> Syntax:
    """The content is fetched only where the name does not tell, as with a script's."""
    return syntax_of_file(path, (needs_first_line(path) and fetch()) or b"")
