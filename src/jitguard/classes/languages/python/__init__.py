"""Python, through tree-sitter."""

from jitguard.classes.facts import Members, Source
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.languages.python.names import PythonCodebase, outline
from jitguard.errors import needing_extra


def _read(path: str, content: bytes, known: Members) -> Source:
    with needing_extra("classes"):
        from jitguard.classes.languages.python import declarations

    return declarations.read(path, content, known)


PYTHON = ClassLanguage("python", ".py", outline, _read, PythonCodebase, names_follow_paths=True)
