"""A test's id as its runner spells it, and the commands that run some tests.

    runners = Runners(repository, change.commit)
    test = runners.address("tests/test_pool.py", ("TestPool", "test_retry"))
    test.id  # tests/test_pool.py::TestPool::test_retry
    commands([test])  # ["pytest tests/test_pool.py::TestPool::test_retry"]

The runner is known from the nearest project files above the test. A command is for a POSIX shell
at the repository's root. Where a name cannot be given exactly, it runs more tests, never fewer.
"""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from jitguard.git.repository import Repository
from jitguard.source.file_version import version_of

_PYTHON_PROJECT = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini")
_MAY_NAME_PYTEST = (*_PYTHON_PROJECT, "requirements.txt", "requirements-dev.txt")
_UNITTEST = ("python", "-m", "unittest")
_PYTHON_MIXIN = r"class (?!Test)(\w+)(?:\((?:object|(?:abc\.)?ABC)?\))?:"
_ABSTRACT_CLASS = r"(?:abstract (?:\w+ )?class|interface) (\w+)"
_GRADLE_ROOT = ("settings.gradle", "settings.gradle.kts")
_GRADLE_PROJECT = ("build.gradle", "build.gradle.kts")
_NEGATED = re.compile(r"!\s*(?:\([^)]*\)|[\w.]+)")
_SET_BY_GO = re.compile(  # forcing one of these tags would break Go's own library
    r"go1\..*|goexperiment\..*|gc|gccgo|cgo|race|[am]san|ignore|unix|aix|android|darwin|dragonfly"
    r"|\w+bsd|hurd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos"
    r"|(386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(\..*)?"
)
_SCRIPT_RUNNERS = {  # how each is told to run one file, and its option for a name
    "vitest": (("run",), "-t"),
    "jest": (("--runTestsByPath",), "-t"),
    "mocha": ((), "-g"),
}
_SCRIPT_ENDINGS = ("js", "ts", "mjs", "mts", "cjs", "cts", "json")
# A part of a name that is filled in as it runs: ${each.name}, #{name}, $name or %s.
_FILLED_IN = re.compile(r"[$#]\{.*\}|\$[\w.#]+|%[a-z#$%]")
_NOT_AS_WRITTEN = re.compile(r"[^\w -~]+|\\(?:u\{\w+\}|u\w{4}|x\w\w|.?)")  # also escapes


class Address(NamedTuple):
    """Tests that differ only in `id` and `selector` share one command."""

    id: str
    runner: str | None = None  # None if it is not known, and then there is no command
    folder: str = "."  # where the command runs
    program: tuple[str, ...] = ()
    selector: str = ""
    prefix: str = ""  # of the argument that holds a selector
    separator: str | None = None  # between selectors, where they all go into one argument

    @property
    def has_command(self) -> bool:
        """Some names cannot be told to a shell safely."""
        written = "".join([self.folder, *self.program, self.selector])
        return bool(self.runner) and written.isprintable() and "\\" not in written


def commands(tests: Iterable[Address]) -> list[str]:
    """In the order of their first tests."""
    shared: dict[Address, list[str]] = {}
    for test in tests:
        if test.has_command:
            shared.setdefault(test._replace(id="", selector=""), []).append(test.selector)
    return [_command(way, list(dict.fromkeys(selectors))) for way, selectors in shared.items()]


def _command(way: Address, selectors: list[str]) -> str:
    if way.separator:
        selectors = [way.separator.join(selectors)]
    command = shlex.join([*way.program, *(way.prefix + selector for selector in selectors)])
    return command if way.folder == "." else f"(cd {shlex.quote(f'./{way.folder}')} && {command})"


class Runners:
    """By the files of `commit`, or by those of the index if it is None."""

    def __init__(self, repository: Repository, commit: str | None) -> None:
        self._repository, self._revision = repository, commit or ":0"
        self._contents: dict[PurePosixPath, bytes | None] = {}
        self._nearest = cache(self._nearest_with)

    def address(self, path: str, names: Sequence[str], line: int | None = None) -> Address:
        """`names` are those of `Symbol.names`. `line` tells apart tests that have the same."""
        file, found = PurePosixPath(path), None
        match file.suffix[1:]:
            case "py":
                found = self._python(file, names)
            case "go":
                found = self._go(file, names)
            case "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts":
                found = self._script(file, names)
            case "java" | "kt" | "groovy":
                found = self._junit(file, names)
            case "rs":
                found = self._cargo(file, names)
            case "rb" if file.stem.endswith("_spec"):
                found = self._rspec(file, names, line)
        return found or Address(_spelled_out(file, names))

    def _python(self, file: PurePosixPath, names: Sequence[str]) -> Address:
        """pytest runs both kinds, so unittest is for a project that shows no sign of it."""
        root = self._nearest(file, *_PYTHON_PROJECT) or PurePosixPath()
        inside = file.relative_to(root)
        is_in_mixin = self._is_for_heirs(file, names, _PYTHON_MIXIN)
        if len(names) == 2 and b"unittest" in self._text(file) and not self._uses_pytest(file):
            dotted = ".".join([*inside.with_suffix("").parts, *names])
            if is_in_mixin:
                return Address(dotted, "unittest", str(root), _UNITTEST, names[-1], "-k")
            program = (*_UNITTEST, *(["--"] if dotted[0] == "-" else []))
            return Address(dotted, "unittest", str(root), program, dotted)
        whole, selector = ("::".join([_no_option(path), *names]) for path in (file, inside))
        if is_in_mixin:
            return Address(whole, "pytest", str(root), ("pytest", "-k"), names[-1], "", " or ")
        return Address(whole, "pytest", str(root), ("pytest",), selector)

    def _is_for_heirs(self, file: PurePosixPath, names: Sequence[str], head: str) -> bool:
        """Its class is not run itself, so the command asks for the test in any class."""
        classes = re.findall(head, self._text(file).decode(errors="replace"))
        return len(names) > 1 and names[-2] in classes

    def _uses_pytest(self, file: PurePosixPath) -> bool:
        near = [file, *(folder / name for folder in file.parents for name in _MAY_NAME_PYTEST)]
        has_own_file = self._nearest(file, "conftest.py", "pytest.ini")
        return bool(has_own_file) or any(b"pytest" in self._text(each) for each in near)

    def _go(self, file: PurePosixPath, names: Sequence[str]) -> Address:
        """The command runs the whole function, as its subtests may build on each other."""
        root = self._nearest(file, "go.mod") or PurePosixPath()
        literal = [name.replace(" ", "_") for name in _until_filled_in(names)]
        package = "" if len(file.parts) == 1 else f"{_no_option(file.parent)}."
        is_method = f") {names[0]}(".encode(errors="replace") in self._text(file)  # of a suite
        selector = f"{'/' if is_method else ''}^{_pattern(names[0])}$"
        folder = f"./{file.parent.relative_to(root)}".removesuffix("/.")
        program = ("go", "test", *_go_options(self._text(file)), folder, "-run")
        return Address(package + "/".join(literal), "go", str(root), program, selector, "", "|")

    def _script(self, file: PurePosixPath, names: Sequence[str]) -> Address | None:
        for folder in file.parents:
            if runner := self._script_runner(folder):
                before, option = _SCRIPT_RUNNERS[runner]
                program = ("npx", runner, *before, f"./{file.relative_to(folder)}", option)
                # Runners join the names in their own ways, and a helper may add groups in front.
                selector = ".+".join(map(_pattern, names)).lstrip("-") + "$"
                spelled = _spelled_out(file, names)
                return Address(spelled, runner, str(folder), program, selector, "", "|")
        return None

    def _script_runner(self, folder: PurePosixPath) -> str | None:
        """The one that the package's scripts run, or that it configures, or else depends on."""
        package = self._text(folder / "package.json").decode(errors="replace")
        if not package:
            return None
        script = "".join(re.findall(r'"test"\s*:\s*"(.*?)(?<!\\)"', package))
        signs = {
            runner: (
                runner in script,
                any(self._text(folder / f"{runner}.config.{end}") for end in _SCRIPT_ENDINGS),
                f'"{runner}"' in package,
            )
            for runner in _SCRIPT_RUNNERS
        }
        likeliest = max(signs, key=signs.__getitem__)
        return likeliest if any(signs[likeliest]) else None

    def _junit(self, file: PurePosixPath, names: Sequence[str]) -> Address | None:
        package = re.search(r"(?m)^package ([\w.]+)", self._text(file).decode(errors="replace"))
        owner = (f"{package[1]}." if package else "") + "$".join(names[:-1])
        wanted, method = (re.sub(r"[^\w.$ ]", "*", name) for name in (owner, names[-1]))
        wanted = "*" if self._is_for_heirs(file, names, _ABSTRACT_CLASS) else wanted
        root = self._nearest(file, "pom.xml", *_GRADLE_ROOT, *_GRADLE_PROJECT)
        if root is None or not names[:-1]:
            return None
        if self._text(root / "pom.xml"):
            top = [folder for folder in file.parents if self._text(folder / "pom.xml")][-1]
            program = ["./mvnw" if self._text(top / "mvnw") else "mvn", "test"]
            if top != root:  # the modules that it needs are built too, and lack these tests
                program += ["-pl", _no_option(root.relative_to(top)), "-am"]
                program += ["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"]
            spelled, selector = f"{owner}#{names[-1]}", f"{wanted}#{method}"
            return Address(spelled, "maven", str(top), tuple(program), selector, "-Dtest=", ",")
        top = self._nearest(file, *_GRADLE_ROOT) or root
        module, _, source_set = f"./{file.relative_to(top)}".partition("/src/")
        program = ["./gradlew" if self._text(top / "gradlew") else "gradle"]
        program += ["-p", module] if source_set and module != "." else []
        program += re.findall(r"^(?!common)\w+Test(?=/)", source_set) or ["test"]
        spelled, selector = f"{owner}.{names[-1]}", f"{wanted}.{method}"
        return Address(spelled, "gradle", str(top), tuple(program), selector, "--tests=")

    def _cargo(self, file: PurePosixPath, names: Sequence[str]) -> Address | None:
        """Without --exact, as only the compiler knows which crate takes in a file, and where."""
        if (root := self._nearest(file, "Cargo.toml")) is None:
            return None
        parts = file.relative_to(root).with_suffix("").parts
        modules = parts[1:] if parts[0] == "src" and parts[1:2] != ("bin",) else parts[2:]
        modules = modules[1:] if parts[:2] == ("src", "bin") else modules
        named = [each for each in modules if each not in ("lib", "main", "mod")]
        spelled = "::".join([*filter(str.isidentifier, named), *names])
        return Address(spelled, "cargo", str(root), ("cargo", "test", "--"), spelled)

    def _rspec(self, file: PurePosixPath, names: Sequence[str], line: int | None) -> Address:
        if line is None:
            tests = version_of(str(file), self._text(file)).outline.tests
            line = next((test.start for test in tests if test.names == tuple(names)), None)
        root = self._nearest(file, ".rspec", "Gemfile") or PurePosixPath()
        program = ("bundle", "exec", "rspec") if self._nearest(file, "Gemfile") else ("rspec",)
        at = f":{line}" if line else ""
        selector = f"./{file.relative_to(root)}{at}"
        return Address(f"./{file}{at}", "rspec", str(root), program, selector)

    def _nearest_with(self, file: PurePosixPath, *names: str) -> PurePosixPath | None:
        """The first folder above the file that has one of these."""
        for folder in file.parents:
            if any(self._read(folder / name) is not None for name in names):
                return folder
        return None

    def _text(self, file: PurePosixPath) -> bytes:
        return self._read(file) or b""

    def _read(self, file: PurePosixPath) -> bytes | None:
        if file not in self._contents:
            [self._contents[file]] = self._repository.objects([f"{self._revision}:{file}"])
        return self._contents[file]


def _go_options(content: bytes) -> list[str]:
    """Without the tags that its build constraint asks for, Go would leave the file out."""
    head = content.partition(b"\npackage ")[0].decode(errors="replace")
    constraint = " ".join(re.findall(r"(?m)^//(?:go:build| \+build) (.*)", head))
    asked = dict.fromkeys(re.findall(r"[\w.]+", _NEGATED.sub("", constraint)))
    tags = ",".join(tag for tag in asked if not _SET_BY_GO.fullmatch(tag))
    return [*(["-race"] if "race" in asked else []), *([f"-tags={tags}"] if tags else [])]


def _spelled_out(file: PurePosixPath, names: Sequence[str]) -> str:
    return " > ".join([_no_option(file), *filter(None, names)])


def _no_option(path: PurePosixPath) -> str:
    """So that no program takes it for an option, or for a file of arguments."""
    return f"./{path}" if str(path).startswith(("-", "@", "!", "+", "=")) else str(path)


def _until_filled_in(names: Sequence[str]) -> Sequence[str]:
    return next((names[:at] for at, name in enumerate(names) if name.startswith("${")), names)


def _pattern(name: str) -> str:
    """Each sign becomes a wildcard, which means the same in every dialect and needs no escape."""
    parts = (_NOT_AS_WRITTEN.sub("\0", part) for part in _FILLED_IN.split(name))
    return re.sub(r"\0+", ".*", re.sub(r"[^\w \0-]", ".", "\0".join(parts)))
