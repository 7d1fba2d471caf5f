"""The entry point, and the one boundary that catches every failure."""

import contextlib
import os
import signal
import sys
from typing import NoReturn

from jitguard.report.plain import describe_error, note
from jitguard.startup import tune_process

ERROR = 2  # never 1, which means that a change reached the gate
INTERRUPTED = 130
TERMINATED = 143


class _Terminated(BaseException):
    """Raised on SIGTERM, so that git's processes and scratch files go too."""


def main() -> NoReturn:
    is_hook = sys.argv[1:2] == ["hook"]
    status = 0
    try:
        signal.signal(signal.SIGTERM, _terminate)
        _prepare_streams()
        status = _run(is_hook)
        if not is_hook:  # which has flushed, and whose verdict stands even if nobody can read it
            sys.stdout.flush()
    except BrokenPipeError:  # as in `jitguard score --all | head`
        pass
    except KeyboardInterrupt:
        status = INTERRUPTED
    except _Terminated:
        status = TERMINATED
    except BaseException as error:  # a library's `sys.exit(1)` too
        note(f"not scored: {describe_error(error)}" if is_hook else describe_error(error))
        status = 0 if is_hook else ERROR
    with contextlib.suppress(BaseException):
        from jitguard.git.process import stop_all

        stop_all()
    # Unloading numpy and onnxruntime takes longer than scoring a change.
    os._exit(status)


def _terminate(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # `timeout` sends it twice
    raise _Terminated


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller: reading gives nothing, writing fails
            mode = "r" if name == "stdin" else "w"
            setattr(sys, name, open(os.open(os.devnull, os.O_RDONLY), mode))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="replace")


def _run(is_hook: bool) -> int:
    tune_process()
    if is_hook and sys.argv[2:3] == ["--agent"]:
        from jitguard.agents.hook import answer

        answer(sys.argv[3:])
        return 0
    if is_hook:  # importing click would add a tenth to its time, so installed hooks go around it
        from jitguard.hooks.advise import advise_as_installed

        if (status := advise_as_installed(sys.argv[2:])) is not None:
            return status
    from jitguard.commands.cli import run

    return run()


if __name__ == "__main__":
    main()
