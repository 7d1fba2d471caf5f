"""The one module that runs git: read-only, offline, and deaf to personal settings."""

import os
import subprocess
import weakref
from collections.abc import Generator, Iterator, Sequence
from enum import Enum
from functools import cached_property, partial
from io import BufferedReader
from pathlib import Path

from jitguard.deadline import NEVER, Deadline
from jitguard.errors import JitguardError
from jitguard.pipes import OutputTooLargeError, Server, stream

FILE_LIMIT = 4 << 20  # a larger file counts as binary
PATCH_LIMIT = 128 << 20  # a change with a larger patch is not read
DIFF_OPTIONS = (
    *("-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=none"),
)
DIFF_TREE = ("diff-tree", "--stdin", "--root", "--always", *DIFF_OPTIONS)
CHECK_ATTR = ("check-attr", "--stdin", "-z")
CHECK_MAILMAP = ("check-mailmap", "--stdin")
CONTENTS, SIZES = ("cat-file", "--batch"), ("cat-file", "--batch-check")
WALK = ("rev-list", "--parents", "--ignore-missing", "--stdin")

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
    "LC_ALL": "C",
}
_PERSONAL_VARIABLES = (
    *("GIT_ATTR_SOURCE", "GIT_DIFF_OPTS"),
    *("GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS"),
)
_LOCATION_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"),
)
_running: "weakref.WeakSet[subprocess.Popen[bytes]]" = weakref.WeakSet()


class GitError(JitguardError):
    pass


class Unreadable(Enum):
    """Why git gave no diff for a commit."""

    MISSING = "missing object"
    TOO_LARGE = f"patch over {PATCH_LIMIT >> 20} MiB"


def decode(raw: bytes) -> str:
    """Paths and messages as text, with any byte kept."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def stop_all() -> None:
    """End every git process that this one started."""
    for process in list(_running):
        process.kill()


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: Path) -> None:
        self.root = folder
        self._config = list(_CONFIG)
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self._environment = {
            name: value
            for name, value in (os.environ | _ENVIRONMENT).items()
            if name not in _PERSONAL_VARIABLES + _LOCATION_VARIABLES
        }

    def run(self, *args: str, feed: bytes = b"") -> bytes:
        with self._start(args) as process:
            output, errors = process.communicate(feed)
        _check(process, errors)
        return output

    def diff(self, *args: str) -> bytes | Unreadable:
        """The output of one diff, unless it is too large or needs an object that is missing."""
        try:
            return b"".join(self.records(*args, end=None))
        except (GitError, OutputTooLargeError) as error:
            return _why_unreadable(error)

    def text(self, *args: str) -> str:
        return decode(self.run(*args)).removesuffix("\n")

    def attempt(self, *args: str) -> str | None:
        """The output, or None where git answers no."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def records(
        self, *args: str, end: bytes | None, feed: bytes = b"", deadline: Deadline = NEVER
    ) -> Generator[bytes, None, None]:
        """The output as it arrives, cut at each `end`. Closing the generator stops git."""
        # A wide pipe lets git work ahead on a long job while Python is busy.
        process = self._start(args, pipesize=1 << 20 if len(feed) > 1 << 16 else -1)
        errors = yield from stream(process, feed, end, PATCH_LIMIT, deadline)
        _check(process, errors)

    def expect(self, *commands: tuple[str, ...]) -> None:
        """Start these now, so that git's work or start-up is over by the time each is asked for."""
        self._started |= {args: self._start(args) for args in commands}

    def _start(self, args: tuple[str, ...], pipesize: int = -1) -> "subprocess.Popen[bytes]":
        if pipesize < 0 and args in self._started:
            return self._started.pop(args)
        pinned = [word for setting in self._config for word in ("-c", setting)]
        try:
            process = subprocess.Popen(
                ["git", *pinned, *args],
                cwd=self.root,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pipesize=pipesize,
            )
        except OSError as error:
            raise GitError(f"cannot run git in {self.root}: {error.strerror}") from error
        _running.add(process)
        return process


def clone(url: str, folder: Path, bare: bool = True) -> None:
    """For `train/`: the one thing here that writes, or opens a connection."""
    git = Git(Path.cwd())
    del git._environment["GIT_ALLOW_PROTOCOL"]
    git.run("clone", "--quiet", *["--bare"] * bare, "--single-branch", "--", url, str(folder))


class Repository(Git):
    """The repository in `folder`, or else the one that git's variables or the cwd point to.

    `head` stands in for HEAD.
    """

    def __init__(self, folder: Path | None = None, head: str | None = None) -> None:
        super().__init__(folder or Path.cwd())
        if folder is None:
            # `commit -a` and `commit PATH` stage into a temporary GIT_INDEX_FILE.
            self._environment |= {
                name: os.path.abspath(os.environ[name])
                for name in _LOCATION_VARIABLES
                if os.environ.get(name)
            }
        places = self.text(
            *("rev-parse", "--is-inside-work-tree", "--path-format=absolute"),
            *("--git-dir", "--git-common-dir", "--show-cdup"),
        ).split("\n")
        self.has_work_tree = places[0] == "true"
        self.git_dir, self.common_dir = Path(places[1]), Path(places[2])
        self.root = (self.root / places[3]).resolve() if self.has_work_tree else self.git_dir
        if not self.has_work_tree:
            self._config.append(f"mailmap.blob={head or 'HEAD'}:.mailmap")
        self._head = head or "HEAD"
        self._servers: dict[tuple[str, ...], Server] = {}

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.commit_id(self._head)

    @property
    def tips(self) -> list[str]:
        """HEAD, if there is one."""
        return [self.head] if self.head else []

    @cached_property
    def has_mailmap(self) -> bool:
        return not self.has_work_tree or (self.root / ".mailmap").is_file()

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        """Commits whose parents were not cloned. They seem to add every file."""
        listing = self.common_dir / "shallow"
        cut = listing.read_text().split() if listing.exists() else []
        # Git lists a true root too, when the depth happens to end there.
        return frozenset(
            commit
            for commit, content in zip(cut, self.objects(cut), strict=True)
            if content is None or b"\nparent " in content.partition(b"\n\n")[0]
        )

    def commit_id(self, revision: str) -> str | None:
        found = self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return found if found and found.isalnum() else None  # "^main" passes as "^ID"

    def diffs(
        self, commits: Sequence[str], *options: str, deadline: Deadline = NEVER
    ) -> Generator[tuple[str, bytes | Unreadable], None, None]:
        """Each commit with its `diff-tree` output. "ID BASE" compares a commit with any other."""
        end = f"~{os.urandom(12).hex()}\n"  # git echoes a line that is not an id
        args = (*DIFF_TREE, *options)
        done, batch = 0, len(commits)
        while done < len(commits):
            feed = "".join(f"{commit}\n{end}" for commit in commits[done : done + batch])
            try:
                records = self.records(
                    *args, end=end.encode(), feed=feed.encode(), deadline=deadline
                )
                for record in records:
                    yield commits[done], record or Unreadable.MISSING
                    done += 1
                batch *= 4
            except (GitError, OutputTooLargeError) as error:
                yield commits[done], _why_unreadable(error)
                # Failures come in crowds, so start again with little.
                done, batch = done + 1, 64

    def objects(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each object, or None for a missing one."""
        requests = [encode(name) + b"\n" for name in names]
        return self._server(*CONTENTS).ask(requests, _read_object)

    def sizes(self, names: Sequence[str]) -> Iterator[int | None]:
        requests = [encode(name) + b"\n" for name in names]
        return self._server(*SIZES).ask(requests, _read_size)

    def attributes(self, paths: Sequence[str], *names: str) -> list[tuple[bytes, ...]]:
        """For each path, the value of each attribute."""

        def read_values(output: BufferedReader) -> tuple[bytes, ...]:
            answer = b""
            while (missing := 3 * len(names) - answer.count(b"\0")) and (ahead := output.peek()):
                *fields, rest = ahead.split(b"\0", missing)
                answer += output.read(len(ahead) - (len(rest) if len(fields) == missing else 0))
            return tuple(answer.split(b"\0")[2::3])

        server = self._server(*CHECK_ATTR, *names)
        answers = server.ask([encode(path) + b"\0" for path in paths], read_values)
        return [values or (b"unspecified",) * len(names) for values in answers]

    def _server(self, *args: str) -> Server:
        if args not in self._servers:
            start = partial(Git._start, weakref.proxy(self), args)
            self._servers[args] = server = Server(start)
            weakref.finalize(self, server.stop)
        return self._servers[args]


def _why_unreadable(error: Exception) -> Unreadable:
    return Unreadable.TOO_LARGE if isinstance(error, OutputTooLargeError) else Unreadable.MISSING


def _check(process: "subprocess.Popen[bytes]", errors: bytes) -> None:
    if process.returncode:
        lines = decode(errors).splitlines() or [f"git ended with status {process.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise GitError(cause.removeprefix("fatal: "))


def _read_size(output: BufferedReader) -> int | None:
    last_word = output.readline().split()[-1]
    return int(last_word) if last_word.isdigit() else None


def _read_object(output: BufferedReader) -> bytes | None:
    size = _read_size(output)
    return None if size is None else output.read(size + 1)[:-1]
