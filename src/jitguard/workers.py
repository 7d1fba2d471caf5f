"""Jobs in other processes, so that long work uses more than one core.

This is not `multiprocessing`, whose processes run the caller's main script again, and import
modules from the current folder, which is a repository that anyone may have written.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn, ParamSpec, TypeVar

from jitguard.errors import JitguardError
from jitguard.git.process import stop_all
from jitguard.startup import tune_process

P = ParamSpec("P")
T = TypeVar("T")

_MOST_PROCESSES = 4  # each holds a history in memory
_PIPE_SIZE = 1 << 20  # so far a worker may run ahead of its reader, where the system allows
_RESULT, _FAILURE, _END = range(3)


class WorkerStoppedError(JitguardError):
    pass


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_PROCESSES)


@contextlib.contextmanager
def in_worker(
    job: Callable[P, Iterable[T]], *args: P.args, **kwargs: P.kwargs
) -> Iterator[Iterator[T]]:
    """Start the job at once. What it yields or raises comes here, and leaving the block ends it.

    The job is a module's own function, and its arguments and results can be pickled.
    """
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pipesize=_PIPE_SIZE,
        start_new_session=True,  # Ctrl-C is for this process, which then ends that one
    ) as process:
        try:
            assert process.stdin
            with contextlib.suppress(OSError), process.stdin:  # its results will say that it ended
                pickle.dump((job, args, kwargs), process.stdin)
            yield _results(process)
        finally:
            process.terminate()


def _results(process: "subprocess.Popen[bytes]") -> Iterator[T]:
    assert process.stdout
    while True:
        try:
            kind, value = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:
            status = process.wait()
            raise WorkerStoppedError(f"a second process stopped with status {status}") from error
        if kind == _END:
            return
        if kind == _FAILURE:
            raise value
        yield value


def _work() -> NoReturn:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    tune_process()
    status = 1
    try:
        for message in _messages():
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        status = 0
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        stop_all()
        os._exit(status)  # freeing all that the job read would take a second


def _messages() -> Iterator[tuple[int, object]]:
    try:
        job, args, kwargs = pickle.load(sys.stdin.buffer)
        for result in job(*args, **kwargs):
            yield _RESULT, result
    except Exception as error:
        yield _FAILURE, error
    else:
        yield _END, None


if __name__ == "__main__":
    _work()
