"""Where a merge or a revert took the lines that its first parent lacks."""

from collections.abc import Iterator

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import parse_files
from jitguard.git.repository import Repository
from jitguard.labels.matching import best_match
from jitguard.labels.result import Line


class Lenders:
    """A merge's other parents, or the commits that a revert goes back to."""

    def __init__(self, repository: Repository, commit: str, lenders: list[str]) -> None:
        self._repository, self._commit, self._lenders = repository, commit, lenders
        self._old_names: dict[str, dict[str, str]] = {}  # by lender and path

    def of(self, file: ChangedFile, lines: list[int]) -> dict[int, tuple[str, Line]]:
        """The lender of each line that has one, and where the line stands there."""
        found: dict[int, tuple[str, Line]] = {}
        own = file.content_after()
        for lender in self._lenders:
            path, content = self._version(lender, file)
            if own is None or content is None:
                continue
            if content == own:
                return {line: (lender, Line(path, line)) for line in lines}
            for line, old_line in _locate(lines, own, content):
                found.setdefault(line, (lender, Line(path, old_line)))
        return found

    def _version(self, lender: str, file: ChangedFile) -> tuple[str, bytes | None]:
        for path in dict.fromkeys([file.path, file.old_path]):
            if (content := self._repository.blob(f"{lender}:{path}")) is not None:
                return path, content
        if lender not in self._old_names:
            [(_, diff)] = self._repository.diffs([f"{self._commit} {lender}"], "--diff-filter=R")
            renamed = parse_files(diff) if isinstance(diff, bytes) else []
            self._old_names[lender] = {each.path: each.old_path for each in renamed}
        path = self._old_names[lender].get(file.path, file.path)
        return path, self._repository.blob(f"{lender}:{path}")


def _locate(lines: list[int], new: bytes, old: bytes) -> Iterator[tuple[int, int]]:
    """Each of these lines of one version of a file that another has, with its number there."""
    new_lines, old_lines = (text.translate(None, b" \t\r").split(b"\n") for text in (new, old))
    places: dict[bytes, list[int]] = {new_lines[line - 1]: [] for line in lines}
    for index, text in enumerate(old_lines):
        if text in places:
            places[text].append(index)
    for line in lines:
        if same := places[new_lines[line - 1]]:
            yield line, best_match(new_lines, line - 1, old_lines, same) + 1
