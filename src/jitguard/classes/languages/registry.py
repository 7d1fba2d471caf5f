"""The languages whose classes are measured."""

from jitguard.classes.languages.java import JAVA
from jitguard.classes.languages.python import PYTHON
from jitguard.errors import needing_extra

LANGUAGES = (JAVA, PYTHON)
TITLES = " and ".join(language.title for language in LANGUAGES)


def require_extra() -> None:
    with needing_extra("classes"):
        import tree_sitter  # noqa: F401
