"""A job in a copy of this process, so that native code which crashes or stalls ends only the copy.

A thread would not do: a crash takes the whole process, and a parser keeps the interpreter's lock.
A worker would have to import and read again all that the hook has in memory.
"""

import os
import pickle
import signal
from collections.abc import Callable
from typing import BinaryIO, NoReturn, TypeVar

from jitguard.budget import Budget
from jitguard.errors import JitguardError
from jitguard.git.process import stop_all

T = TypeVar("T")


def in_fork(job: Callable[[], T], budget: Budget, meanwhile: Callable[[], object]) -> T:
    """What the job returns or raises. It ends this process's use of git, whose pipes it takes.

    `meanwhile` runs in this process while the copy works.
    """
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        if not (child := os.fork()):
            _answer(job, pipe)

    def read() -> bytes:
        with open(reading, "rb") as pipe:
            return pipe.read()

    try:
        meanwhile()
        answer = budget.wait_for(read)
    finally:
        os.kill(child, signal.SIGKILL)  # it is not waited for, as freeing its memory takes time
    if not answer:
        raise JitguardError("its process crashed")
    outcome: T | Exception = pickle.loads(answer)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _answer(job: Callable[[], object], pipe: BinaryIO) -> NoReturn:
    try:
        try:
            outcome = job()
        except Exception as error:
            outcome = error
        stop_all()
        with pipe:
            pipe.write(pickle.dumps(outcome))
    finally:
        os._exit(0)
