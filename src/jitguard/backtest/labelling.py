"""SZZ in a process of its own, so that it runs on one core while commits are scored on another."""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from jitguard.budget import T, Track
from jitguard.errors import JitguardError
from jitguard.git.process import stop_all
from jitguard.git.repository import Repository
from jitguard.labels.result import TracedFix
from jitguard.labels.szz import label
from jitguard.settings import Settings

_STEPS = 100  # so few reports of progress fit into the pipe while nobody reads it


class Labelling:
    """Labels the repository that the current folder is in."""

    def __init__(self, settings: Settings, fixes: Sequence[str]) -> None:
        # Not multiprocessing: without -P, Python would import modules from that repository.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for this process, which then ends that one
        )
        self._job = settings, list(fixes)

    def __enter__(self) -> Self:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            pickle.dump(self._job, pipe)
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def result(self, track: Track) -> list[TracedFix]:
        *_, answer = track(self._messages(), "Tracing fixes", _STEPS + 1)
        if isinstance(answer, Exception):
            raise answer
        return answer or []

    def _messages(self) -> Iterator[list[TracedFix] | Exception | None]:
        """None for each step, and then the answer."""
        assert self._process.stdout
        try:
            while (message := pickle.load(self._process.stdout)) is None:
                yield None
        except (EOFError, pickle.UnpicklingError) as error:
            status = self._process.wait()
            raise JitguardError(f"tracing the fixes stopped with status {status}") from error
        yield message


def _send(message: object) -> None:
    try:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError:  # the backtest was killed
        stop_all()
        os._exit(0)


def _report_steps(items: Iterable[T], job: str, total: int | None = None) -> Iterator[T]:
    for done, item in enumerate(items):
        if total and (done + 1) * _STEPS // total > done * _STEPS // total:
            _send(None)
        yield item


def _serve() -> None:
    settings, fixes = pickle.load(sys.stdin.buffer)
    try:
        _send(label(Repository(), settings, fixes, track=_report_steps))
    except (JitguardError, OSError) as error:
        _send(error)
        sys.exit(1)


if __name__ == "__main__":
    _serve()
