"""The one module that runs git: read-only, offline, and deaf to personal settings."""

import errno
import os
import re
import subprocess
import weakref
from collections.abc import Callable, Generator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from jitguard.budget import UNLIMITED, Budget
from jitguard.errors import JitguardError
from jitguard.git.pipes import OutputTooLargeError, stop, stream

FILE_LIMIT = 4 << 20  # a larger file counts as binary
OVERSIZED = f"over {FILE_LIMIT >> 20} MiB"
PATCH_LIMIT = 128 << 20  # a change with a larger patch is not read

_CONFIG = (
    f"core.attributesFile={os.devnull}",
    f"core.bigFileThreshold={FILE_LIMIT}",
    "core.fsmonitor=false",
    # Git would keep every page of a pack mapped, in each of its processes.
    *("core.packedGitLimit=64m", "core.packedGitWindowSize=16m"),
    "diff.indentHeuristic=true",
    "i18n.logOutputEncoding=UTF-8",
    "mailmap.blob=",
    f"mailmap.file={os.devnull}",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_FLUSH": "1",
    "GIT_GRAFT_FILE": "",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "JITGUARD_OFF": "false",  # for --config-env
    "LC_ALL": "C",
}
_PERSONAL_VARIABLES = (
    *("GIT_ATTR_SOURCE", "GIT_DIFF_OPTS"),
    *("GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS"),
)
LOCATION_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"),
)
_running: "weakref.WeakSet[Git]" = weakref.WeakSet()


class GitError(JitguardError):
    pass


class MissingObjectError(GitError):
    pass


class NoMatchError(GitError):
    """Git answers no by its status alone, as `grep` does."""


class Unreadable(Enum):
    """Why git gave no diff for a commit."""

    MISSING = "missing object"
    TOO_LARGE = f"patch over {PATCH_LIMIT >> 20} MiB"


class Setup(NamedTuple):
    """What one of git's commands needs beyond the usual. An empty variable is unset."""

    config: tuple[str, ...]
    variables: dict[str, str]


def decode(raw: bytes) -> str:
    """Paths and messages as text, with any byte kept."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def is_binary(content: bytes) -> bool:
    """By git's own test."""
    return b"\0" in content[:8000]


def as_argument(path: str) -> str:
    """A path from `decode`, such that git gets its bytes back whatever the locale."""
    return os.fsdecode(encode(path))


def stop_all() -> None:
    """End every git process that this one started."""
    for git in list(_running):
        git.close()


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: Path, variables: dict[str, str] | None = None) -> None:
        self.root = folder
        self.variables = variables or {}  # those of LOCATION_VARIABLES that count
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._processes: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()
        self._finalizers: list[Callable[[], object]] = []
        self._environment = {
            name: value
            for name, value in (os.environ | _ENVIRONMENT).items()
            if name not in _PERSONAL_VARIABLES + LOCATION_VARIABLES
        } | self.variables
        _running.add(self)

    def run(self, *args: str, feed: bytes = b"") -> bytes:
        with self._start(args) as process:
            output, errors = process.communicate(feed)
        _check(process, errors)
        return output

    def diff(self, *args: str) -> bytes | Unreadable:
        """The output of one diff, unless it is too large or needs an object that is missing."""
        try:
            return b"".join(self.records(*args, end=None))
        except (MissingObjectError, OutputTooLargeError) as error:
            return why_unreadable(error)

    def text(self, *args: str) -> str:
        return decode(self.run(*args)).removesuffix("\n")

    def path(self, *options: str) -> str:
        """The one path that `rev-parse` gives, as this system spells it whatever the locale."""
        answer = self.run("rev-parse", "--path-format=absolute", *options)
        return os.fsdecode(answer).removesuffix("\n")

    def attempt(self, *args: str) -> str | None:
        """The output, or None where git answers no."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def without_hooks(self) -> list[str]:
        """Options for a command that writes an index. From git 2.54, settings can define hooks."""
        keys = self.attempt("config", "-z", "--name-only", "--get-regexp", r"^hook\..+\.event$")
        hooks = {key.removesuffix(".event") for key in (keys or "").split("\0")[:-1]}
        # Unlike -c, this takes a name with an equals sign in it.
        switches = [f"--config-env={as_argument(hook)}.enabled=JITGUARD_OFF" for hook in hooks]
        return ["-c", f"core.hooksPath={os.devnull}", *switches]

    def records(
        self, *args: str, end: bytes | None, feed: bytes = b"", budget: Budget = UNLIMITED
    ) -> Generator[bytes, None, None]:
        """The output as it arrives, cut at each `end`. Closing the generator stops git."""
        process = self._start(args)
        errors = yield from stream(process, feed, end, PATCH_LIMIT, budget)
        _check(process, errors)

    def expect(self, *commands: tuple[str, ...]) -> None:
        """Start these now, so that git's work or start-up is over by the time each is asked for."""
        self._started |= {args: self._start(args) for args in commands}

    def forget_expected(self) -> None:
        while self._started:
            unused = self._started.popitem()[1]
            stop(unused)
            assert unused.stderr
            unused.stderr.close()

    def close(self) -> None:
        """End its processes, and remove its scratch files."""
        for process in list(self._processes):
            process.kill()
            process.wait()
        self.forget_expected()
        while self._finalizers:
            self._finalizers.pop()()

    def on_close(self, job: Callable[[], object]) -> None:
        self._finalizers.append(weakref.finalize(self, job))

    def _setup(self, command: str) -> Setup:
        return Setup((), {})

    def _start(self, args: tuple[str, ...]) -> "subprocess.Popen[bytes]":
        if args in self._started:
            return self._started.pop(args)
        setup = self._setup(args[0])
        pinned = [word for setting in (*_CONFIG, *setup.config) for word in ("-c", setting)]
        environment = self._environment | setup.variables
        for name in setup.variables:
            if not environment[name]:
                del environment[name]
        try:
            process = subprocess.Popen(
                [_program(), *pinned, *args],
                cwd=self.root,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise GitError(f"cannot run git in {self.root}: {error.strerror}") from error
        self._processes.add(process)
        return process


def clone(url: str, folder: Path, bare: bool = True) -> None:
    """For `train/`: the one thing here that writes, or opens a connection."""
    git = Git(Path.cwd())
    del git._environment["GIT_ALLOW_PROTOCOL"]
    kind = "--bare" if bare else "--no-bare"
    git.run("clone", "--quiet", kind, "--single-branch", "--", url, str(folder))


def why_unreadable(error: Exception) -> Unreadable:
    return Unreadable.TOO_LARGE if isinstance(error, OutputTooLargeError) else Unreadable.MISSING


def _program() -> str:
    if os.name != "nt":
        return "git"
    # Windows looks in the current folder first, where a cloned repository may have a git.exe.
    paths = (Path(folder, "git.exe") for folder in os.get_exec_path() if os.path.isabs(folder))
    for path in filter(Path.is_file, paths):
        return str(path)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


def _check(process: "subprocess.Popen[bytes]", errors: bytes) -> None:
    if process.returncode:
        lines = decode(errors).splitlines() or [f"git ended with status {process.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        # Git has many words for an object that it cannot read, and all of them give its id.
        kind: type[GitError] = (
            MissingObjectError if re.search(rb"[0-9a-f]{40}", errors) else GitError
        )
        if process.returncode == 1 and not errors:
            kind = NoMatchError
        raise kind(cause.removeprefix("fatal: "))
