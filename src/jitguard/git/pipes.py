"""Talking to a child process without deadlock, within limits of time and size."""

import contextlib
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from io import BufferedReader
from subprocess import Popen
from typing import IO, TypeVar, cast

from jitguard.budget import Budget

if sys.platform == "linux":
    import fcntl

T = TypeVar("T")

_PIPE_CAPACITY = 4096  # the least that any system buffers


class OutputTooLargeError(Exception):
    pass


def stream(
    process: "Popen[bytes]", feed: bytes, end: bytes | None, limit: int, budget: Budget
) -> Generator[bytes, None, bytes]:
    """The output as it arrives, cut at each `end`, or whole. Returns what came on stderr."""
    finished, errors = threading.Event(), bytearray()

    def write() -> None:
        assert process.stdin
        with contextlib.suppress(OSError), process.stdin:  # it may end before reading everything
            process.stdin.write(feed)

    def stop_in_time() -> None:
        finished.wait(budget.seconds_left)
        process.kill()

    reading_errors = _drain(process, errors)
    if budget.is_hook:
        _in_background(stop_in_time)
    if len(feed) <= _PIPE_CAPACITY:
        write()
    else:
        widen(cast(BufferedReader, process.stdout))  # a long job
        _in_background(write)
    try:
        for record in _cut(cast(BufferedReader, process.stdout), end, limit):
            if budget.is_spent:
                break
            yield record
        else:
            process.wait()
            reading_errors.join()
    finally:
        finished.set()
        _abandon(process)
    budget.check()
    return bytes(errors)


def widen(pipe: IO[bytes]) -> None:
    """Let its writer work further ahead of this process, where the system allows."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def stop(process: "Popen[bytes]") -> None:
    """End a process to which no other thread is writing."""
    assert process.stdin
    with contextlib.suppress(OSError):
        process.stdin.close()
    _abandon(process)


def _abandon(process: "Popen[bytes]") -> None:
    """Where git is a launcher, as on Windows, a kill leaves the real one running.

    That one ends once its pipes are closed, so nothing here may wait for them.
    """
    assert process.stdout
    process.kill()
    process.stdout.close()
    process.wait()


class Server:
    """A process that stays alive between requests, and is started again if one kills it."""

    def __init__(self, start: "Callable[[], Popen[bytes]]") -> None:
        self._start = start
        self._process: Popen[bytes] | None = None

    def ask(self, requests: list[bytes], read: Callable[[BufferedReader], T]) -> Iterator[T | None]:
        """One answer for each request; None for one that killed the process."""
        done = 0
        while done < len(requests):
            answers = self._exchange(_fitting_the_pipe(requests, done), read)
            done += len(answers)
            yield from answers

    def _exchange(self, batch: list[bytes], read: Callable[[BufferedReader], T]) -> list[T | None]:
        if self._process is None:
            self._process = self._start()
            _drain(self._process, bytearray())
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.write(b"".join(batch))
            self._process.stdin.flush()
        output = cast(BufferedReader, self._process.stdout)
        answers: list[T | None] = []
        for _ in batch:
            if not output.peek(1):
                self.stop()
                return [*answers, None]
            answers.append(read(output))
        return answers

    def stop(self) -> None:
        if self._process:
            stop(self._process)
        self._process = None


def _cut(output: BufferedReader, end: bytes | None, limit: int) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := output.read1(1 << 18):
        pending += chunk
        if end and pending.find(end, -len(chunk) - len(end)) >= 0:
            *whole, rest = bytes(pending).split(end)
            pending = bytearray(rest)
            yield from whole
        if len(pending) > limit:
            raise OutputTooLargeError
    if end is None:
        yield bytes(pending)


def _drain(process: "Popen[bytes]", errors: bytearray) -> threading.Thread:
    """Unread warnings would fill their pipe and stall the process."""
    stderr = process.stderr
    assert stderr

    def read() -> None:
        with stderr:
            errors.extend(stderr.read())

    return _in_background(read)


def _in_background(job: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    return thread


def _fitting_the_pipe(requests: list[bytes], start: int) -> list[bytes]:
    """As many requests as can be written without waiting for an answer to be read."""
    end, size = start + 1, len(requests[start])
    while end < len(requests) and (size := size + len(requests[end])) <= _PIPE_CAPACITY:
        end += 1
    return requests[start:end]
