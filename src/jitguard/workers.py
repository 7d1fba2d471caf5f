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
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, cycle, islice
from typing import NoReturn, ParamSpec, TypeVar

from jitguard.errors import JitguardError
from jitguard.git.pipes import widen
from jitguard.git.process import stop_all
from jitguard.startup import tune_process

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

_MOST_PROCESSES = 4  # each holds a history in memory
_START = b"~ results ~\n"  # Python may print something first, as from a sitecustomize.py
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
        start_new_session=True,  # Ctrl-C is for this process, which then ends that one
    ) as process:
        try:
            assert process.stdin and process.stdout
            widen(process.stdout)
            with contextlib.suppress(OSError), process.stdin:  # its results will say that it ended
                pickle.dump((job, args, kwargs), process.stdin)
            yield _results(process)
        finally:
            process.terminate()


def in_workers(
    job: Callable[[list[Item]], Iterable[T]], items: Sequence[Item], run: int, processes: int
) -> Generator[T, None, None]:
    """The job's one result for each item, in order. The processes take runs of items in turn."""
    runs = [items[start : start + run] for start in range(0, len(items), run)]
    with contextlib.ExitStack() as stack:
        workers = []
        for number in range(processes):
            worker = in_worker(_in_runs, job, list(chain(*runs[number::processes])), run)
            workers.append(stack.enter_context(worker))
        for _, results in zip(runs, cycle(workers)):
            yield from next(results)


def _in_runs(
    job: Callable[[list[Item]], Iterable[T]], items: list[Item], run: int
) -> Iterator[list[T]]:
    """A whole run at a time, or a narrow pipe would keep the process from working ahead."""
    results = iter(job(items))
    while finished := list(islice(results, run)):
        yield finished


def _results(process: "subprocess.Popen[bytes]") -> Iterator[T]:
    assert process.stdout
    next((line for line in process.stdout if line.endswith(_START)), None)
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
        pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # nothing else may write to it
        pipe.write(_START)
        for message in _messages():
            pickle.dump(message, pipe)
            pipe.flush()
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
