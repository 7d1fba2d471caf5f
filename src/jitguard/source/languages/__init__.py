"""All that is known of each language. To add one, write its module and list it here."""

from jitguard.source.languages import (
    c,
    csharp,
    formats,
    go,
    java,
    javascript,
    kotlin,
    others,
    php,
    python,
    ruby,
    rust,
    shell,
)
from jitguard.source.syntax import Syntax

_MAIN = (c, csharp, go, java, javascript, kotlin, php, python, ruby, rust, shell)

LANGUAGES = {
    value.name: value
    for module in (*_MAIN, others, formats)
    for value in vars(module).values()
    if isinstance(value, Syntax)
}
CODE_EXTENSIONS = frozenset(
    [each for language in LANGUAGES.values() for each in language.extensions.split()]
    + ["m", "l", "bat", "cmd"]  # which have no syntax here, or one of two
)
