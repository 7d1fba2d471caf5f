"""`.jitguard.toml`. A cloned repository's copy is untrusted, so patterns run in linear time."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jitguard import fix_messages
from jitguard.errors import JitguardError
from jitguard.files import read_bounded

FILE_NAME = ".jitguard.toml"
LEVELS = ("low", "elevated", "high")
BUNDLED_MODELS = ("default", "kamei", "tcn")
_SIZE_LIMIT = 64 << 10


class Settings(NamedTuple):
    model: str = "default"
    fail_at: str | None = None
    show_at: str = "low"
    ignore: tuple[str, ...] = ()
    fix_pattern: str | None = None
    classes: bool = False
    class_model: str = "tcn"

    def ignores(self, path: str) -> bool:
        if not self.ignore:
            return False
        return _compile_ignore(self.ignore)(path.encode(errors="replace").decode())

    def is_fix(self, message: str) -> bool:
        if self.fix_pattern is None:
            return fix_messages.is_fix(message)
        return _compile_pattern(self.fix_pattern)(message.encode(errors="replace")) is not None


def load_settings(root: Path) -> Settings:
    path = root / FILE_NAME
    if not path.exists():
        return Settings()
    import tomllib

    try:
        table = tomllib.loads(read_bounded(path, _SIZE_LIMIT).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise JitguardError(f"{FILE_NAME} is not UTF-8 text: save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise JitguardError(f"{FILE_NAME} is not valid TOML: {error}") from error
    return Settings(**{key.replace("-", "_"): _checked(key, table[key]) for key in table})


def _checked(key: str, value: Any) -> Any:
    if key not in _READERS:
        raise JitguardError(f"{FILE_NAME}: unknown key '{key}'; the keys are {', '.join(_READERS)}")
    try:
        return _READERS[key](value)
    except ValueError as error:
        raise JitguardError(f"{FILE_NAME}: {key} {error}, not {value!r}") from error


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("must be text in quotes")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false")
    return value


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if not isinstance(value, str) or value.strip().lower() not in choices:
            raise ValueError(f"must be {' or '.join(map(repr, choices))}")
        return value.strip().lower()

    return read


def _ignore(value: Any) -> tuple[str, ...]:
    patterns = [value] if isinstance(value, str) else value
    if not isinstance(patterns, list) or not all(isinstance(item, str) for item in patterns):
        raise ValueError('must be a list of patterns, such as ["docs/", "*.snap"]')
    _compile_ignore(tuple(patterns))
    return tuple(patterns)


def _pattern(value: Any) -> str:
    _compile_pattern(_text(value))
    return value


@cache
def _compile_ignore(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    import re

    import re2
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns, backend="re2").match_file
    except (ValueError, re.error, re2.error) as error:
        raise ValueError("must hold patterns as in .gitignore") from error


@cache
def _compile_pattern(pattern: str) -> Callable[[bytes], object]:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(), options).search
    except re2.error as error:
        raise ValueError("must be a regular expression in RE2's syntax") from error


_READERS: dict[str, Callable[[Any], Any]] = {
    "model": _text,
    "fail-at": _one_of(*LEVELS[1:]),
    "show-at": _one_of(*LEVELS),
    "ignore": _ignore,
    "fix-pattern": _pattern,
    "classes": _switch,
    "class-model": _text,
}
