"""What a language must supply."""

from collections.abc import Callable
from typing import NamedTuple

from jitguard.classes.codebase import Codebase
from jitguard.classes.facts import Members, Outline, Source
from jitguard.errors import JitguardError


class ClassLanguage(NamedTuple):
    name: str  # as a model's `languages` has it
    extension: str
    outline: Callable[[str, bytes], Outline]  # from a file's path and UTF-8 content, with no parser
    read: Callable[[str, bytes, Members], Source]  # with known members; it imports the parser
    codebase: Callable[[Callable[[str, str], Source]], Codebase]
    names_follow_paths: bool  # so a file that is moved must be read again
    has_old_rules: bool = False  # for the inputs of a stored model that lists no `languages`

    @property
    def title(self) -> str:
        return self.name.title()

    def owns(self, path: str) -> bool:
        return path.endswith(self.extension)

    def why_unavailable(self) -> str | None:
        """Its parser may not be installed, and that costs its own files alone."""
        try:
            self.read("", b"", {})
        except JitguardError as error:
            return str(error)
        return None
