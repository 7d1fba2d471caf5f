"""`.jitguard.toml`. A cloned repository's copy is untrusted, so patterns run in linear time."""

import re
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.settings.patterns import path_matcher, text_matcher

FILE_NAME = ".jitguard.toml"
LEVELS = ("low", "elevated", "high")
BUNDLED_MODELS = ("default", "kamei", "tcn")
_SIZE_LIMIT = 64 << 10
# TOML's reader takes memory by the square of a dotted key's length.
_DEEP_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
# In double quotes, TOML reads the \t of "src\tests" and the \b of "\bbug" as control characters.
_AS_TYPED = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})
_WINDOWS_SEPARATOR = r"(?<!\\)\\(?=[\w*]|$)"  # no real name needs such an escape
_ESCAPE_OR_SEPARATOR = r"(?<=[^\\/!])\\(?=[^\\/ ?])"


class Options(NamedTuple):
    """What a caller chooses for one run. None leaves the choice to the settings."""

    model: str | None = None
    provider: str = "cpu"
    classes: bool | None = None
    fail_at: str | None = None
    fail_on: tuple[str, ...] = ()


class Settings(NamedTuple):
    model: str = "default"
    fail_at: str | None = None
    fail_on: tuple[str, ...] = ()
    show_at: str = "low"
    mute: tuple[str, ...] = ()
    watch: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    fix_pattern: str | None = None
    classes: bool = False
    class_model: str = "tcn"

    @property
    def has_gate(self) -> bool:
        return bool(self.fail_at or self.fail_on)

    def ignores(self, path: str) -> bool:
        return bool(self.ignore and path_matcher(self.ignore)(path))

    def watches(self, path: str) -> bool:
        return bool(self.watch and path_matcher(self.watch)(path))

    def calls_test(self, path: str) -> bool | None:
        return path_matcher(self.tests)(path) if self.tests else None

    def overruled_by(self, options: Options) -> "Settings":
        return self._replace(
            model=options.model or self.model,
            fail_at=options.fail_at or self.fail_at,
            fail_on=options.fail_on or self.fail_on,
            classes=self.classes if options.classes is None else options.classes,
        )


def rule_names(texts: Iterable[str]) -> tuple[str, ...]:
    """Each text may name several, with commas or spaces between them."""
    return tuple(" ".join(texts).lower().replace(",", " ").split())


def load_settings(files: Folder) -> Settings:
    if not files.has(FILE_NAME):
        return Settings()
    import tomllib

    try:
        text = files.read(FILE_NAME, _SIZE_LIMIT).decode("utf-8-sig")
        if re.search(_DEEP_KEY, text):
            raise ValueError("a key has over 32 parts")
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise JitguardError(f"{FILE_NAME} is not UTF-8 text: save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise JitguardError(f"{FILE_NAME} is not valid TOML: {error}") from error
    return Settings(**{key.replace("-", "_"): _checked(key, table[key]) for key in table})


def _checked(key: str, value: object) -> Any:
    if key not in _READERS:
        raise JitguardError(
            f"{FILE_NAME}: unknown key {_quoted(key)}; the keys are {', '.join(_READERS)}"
        )
    try:
        return _READERS[key](value)
    except ValueError as error:
        raise JitguardError(f"{FILE_NAME}: {key} {error}, not {_quoted(value)}") from error


def _quoted(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = 100
    try:
        return shortener.repr(value)
    except ValueError:  # a number with thousands of digits
        return "a number"


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("must be text in quotes")
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str) or value.strip().lower() not in choices:
            raise ValueError(f"must be {' or '.join(map(repr, choices))}")
        return value.strip().lower()

    return read


def _texts(value: object, example: str) -> tuple[str, ...]:
    """One text alone stands for a list of it."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError(f"must be a list of {example}")
    return tuple(items)


def _rules(value: object) -> tuple[str, ...]:
    return rule_names(_texts(value, 'rules, such as ["undoes-fix"]'))


def _paths(value: object) -> tuple[str, ...]:
    typed = _texts(value, 'patterns, such as ["docs/", "*.snap"]')
    patterns = tuple(reading for pattern in typed for reading in _readings(pattern))
    path_matcher(patterns)
    return patterns


def _readings(pattern: str) -> list[str]:
    r"""Git would match nothing with a Windows path, or with "./src".

    The backslash of "app\.config" may be an escape or a separator, so both count. In a
    pattern with square brackets, it is an escape.
    """
    pattern = re.sub(_WINDOWS_SEPARATOR, "/", pattern.rstrip("\r\n").translate(_AS_TYPED))
    other = pattern if "[" in pattern else re.sub(_ESCAPE_OR_SEPARATOR, "/", pattern)
    return [re.sub(r"^(!?)\./", r"\1/", reading) for reading in dict.fromkeys([pattern, other])]


def _pattern(value: object) -> str:
    pattern = _text(value).replace("\b", r"\b")
    text_matcher(pattern)
    return pattern


_READERS: dict[str, Callable[[object], Any]] = {
    "model": _text,
    "fail-at": _one_of(*LEVELS[1:]),
    "fail-on": _rules,
    "show-at": _one_of(*LEVELS),
    "mute": _rules,
    "watch": _paths,
    "ignore": _paths,
    "tests": _paths,
    "fix-pattern": _pattern,
    "classes": _switch,
    "class-model": _text,
}
