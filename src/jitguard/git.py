"""The one module that runs git: read-only, offline, and deaf to personal settings."""

import contextlib
import os
import subprocess
import threading
import weakref
from collections.abc import Callable, Generator, Iterator, Sequence
from enum import Enum
from functools import cached_property
from io import BufferedReader
from pathlib import Path
from typing import IO, TypeVar, cast

from jitguard.deadline import NEVER, Deadline, OutOfTimeError
from jitguard.errors import JitguardError

T = TypeVar("T")

FILE_LIMIT = 4 << 20  # a larger file counts as binary
PATCH_LIMIT = 128 << 20  # a change with a larger patch is not read
DIFF_OPTIONS = (
    *("-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules=none"),
)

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
_PIPE_CAPACITY = 4096  # the least that any system buffers
_running: "weakref.WeakSet[subprocess.Popen[bytes]]" = weakref.WeakSet()


class GitError(JitguardError):
    pass


class Unreadable(Enum):
    """Why git gave no diff for a commit."""

    MISSING = "missing object"
    TOO_LARGE = f"patch over {PATCH_LIMIT >> 20} MiB"


class OutputTooLargeError(GitError):
    pass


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

    def run_bounded(self, *args: str) -> bytes | Unreadable:
        """The output of a diff, unless it is too large or needs an object that is missing."""
        with self._start(args) as process:
            assert process.stdout
            _collect_errors(process, [])
            output = process.stdout.read(PATCH_LIMIT + 1)
            if len(output) > PATCH_LIMIT:
                process.kill()
                return Unreadable.TOO_LARGE
        return Unreadable.MISSING if process.returncode else output

    def text(self, *args: str) -> str:
        return decode(self.run(*args)).removesuffix("\n")

    def attempt(self, *args: str) -> str | None:
        """The output, or None where git answers no."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def records(
        self, *args: str, end: bytes, feed: bytes = b"", deadline: Deadline = NEVER
    ) -> Generator[bytes, None, None]:
        """The output as it arrives, cut at each `end`. Closing the generator stops git."""
        # A wide pipe lets git work ahead on a long job while Python is busy.
        with self._start(args, pipesize=1 << 20 if len(feed) > 1 << 16 else -1) as process:
            assert process.stdin and process.stdout
            errors: list[bytes] = []
            stdin, finished = process.stdin, threading.Event()

            def stop_at_deadline() -> None:
                finished.wait(deadline.timeout)
                process.kill()

            helpers = [
                _in_background(lambda: _write_and_close(stdin, feed)),
                _collect_errors(process, errors),
                _in_background(stop_at_deadline),
            ]
            try:
                for record in _cut(cast(BufferedReader, process.stdout), end):
                    if deadline.passed:
                        break
                    yield record
                process.wait()
            finally:
                finished.set()
                for helper in helpers:
                    helper.join()
        if deadline.passed:
            raise OutOfTimeError
        _check(process, b"".join(errors))

    def _start(self, args: Sequence[str], pipesize: int = -1) -> "subprocess.Popen[bytes]":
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
        self._servers: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _dismiss, self._servers)

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self.commit_id(self._head)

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
        return self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def diffs(
        self, commits: Sequence[str], *options: str, deadline: Deadline = NEVER
    ) -> Generator[tuple[str, bytes | Unreadable], None, None]:
        """Each commit with its `diff-tree` output. "ID BASE" compares a commit with any other."""
        end = f"~{os.urandom(12).hex()}\n"  # git echoes a line that is not an id
        args = ("diff-tree", "--stdin", "--root", "--always", *DIFF_OPTIONS, *options)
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
            except GitError as error:
                too_large = isinstance(error, OutputTooLargeError)
                yield commits[done], Unreadable.TOO_LARGE if too_large else Unreadable.MISSING
                # Failures come in crowds, so start again with little.
                done, batch = done + 1, 64

    def objects(self, names: Sequence[str]) -> Iterator[bytes | None]:
        """The content of each object, or None for a missing one."""
        requests = [encode(name) + b"\n" for name in names]
        return self._ask(("cat-file", "--batch"), requests, _read_object)

    def sizes(self, names: Sequence[str]) -> Iterator[int | None]:
        requests = [encode(name) + b"\n" for name in names]
        return self._ask(("cat-file", "--batch-check"), requests, _read_size)

    def attributes(self, paths: Sequence[str], *names: str) -> list[tuple[bytes, ...]]:
        """For each path, the value of each attribute."""

        def read_values(output: BufferedReader) -> tuple[bytes, ...]:
            answer = b""
            while (missing := 3 * len(names) - answer.count(b"\0")) and (ahead := output.peek()):
                *fields, rest = ahead.split(b"\0", missing)
                answer += output.read(len(ahead) - (len(rest) if len(fields) == missing else 0))
            return tuple(answer.split(b"\0")[2::3])

        args = ("check-attr", "--stdin", "-z", *names)
        answers = self._ask(args, [encode(path) + b"\0" for path in paths], read_values)
        return [values or (b"unspecified",) * len(names) for values in answers]

    def _ask(
        self, args: tuple[str, ...], requests: list[bytes], read: Callable[[BufferedReader], T]
    ) -> Iterator[T | None]:
        """Put requests to a git that stays alive between them. None is for one that killed it."""
        done = 0
        while done < len(requests):
            if args not in self._servers:
                self._servers[args] = self._start(args)
                _collect_errors(self._servers[args], [])
            server = self._servers[args]
            assert server.stdin
            batch = _fitting_the_pipe(requests, done)
            with contextlib.suppress(OSError):
                server.stdin.write(b"".join(batch))
                server.stdin.flush()
            output = cast(BufferedReader, server.stdout)
            answers: list[T | None] = []
            for _ in batch:
                if not output.peek(1):
                    _dismiss({args: self._servers.pop(args)})
                    answers.append(None)
                    break
                answers.append(read(output))
            done += len(answers)
            yield from answers


def _check(process: "subprocess.Popen[bytes]", errors: bytes) -> None:
    if process.returncode:
        lines = decode(errors).splitlines() or [f"git ended with status {process.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise GitError(cause.removeprefix("fatal: "))


def _cut(output: BufferedReader, end: bytes) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := output.read1(1 << 18):
        searched = max(0, len(pending) - len(end))
        pending += chunk
        if pending.find(end, searched) >= 0:
            *whole, rest = bytes(pending).split(end)
            pending = bytearray(rest)
            yield from whole
        if len(pending) > PATCH_LIMIT:
            raise OutputTooLargeError(Unreadable.TOO_LARGE.value)


def _write_and_close(pipe: IO[bytes], content: bytes) -> None:
    with contextlib.suppress(OSError), pipe:  # git may end before it has read everything
        pipe.write(content)


def _in_background(job: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    return thread


def _collect_errors(process: "subprocess.Popen[bytes]", errors: list[bytes]) -> threading.Thread:
    """Unread warnings would fill their pipe and stall git."""
    assert process.stderr
    stderr = process.stderr
    return _in_background(lambda: errors.append(stderr.read()))


def _dismiss(servers: "dict[tuple[str, ...], subprocess.Popen[bytes]]") -> None:
    for server in servers.values():
        with contextlib.suppress(OSError), server:
            server.kill()


def _fitting_the_pipe(requests: list[bytes], start: int) -> list[bytes]:
    """As many requests as can be written without waiting for git to be read."""
    stop, size = start + 1, len(requests[start])
    while stop < len(requests) and (size := size + len(requests[stop])) <= _PIPE_CAPACITY:
        stop += 1
    return requests[start:stop]


def _read_size(output: BufferedReader) -> int | None:
    last_word = output.readline().split()[-1]
    return int(last_word) if last_word.isdigit() else None


def _read_object(output: BufferedReader) -> bytes | None:
    size = _read_size(output)
    return None if size is None else output.read(size + 1)[:-1]
