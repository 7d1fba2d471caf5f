"""The entry point and its error boundary."""

import os
import sys
from typing import NoReturn

from jitguard.commands.advise import advise
from jitguard.errors import JitguardError
from jitguard.git import stop_all
from jitguard.hook_scripts import STOP_STATUS
from jitguard.report.plain import describe_error, note

ERROR = 2
INTERRUPTED = 130


def main() -> NoReturn:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="replace")
    status = 0
    try:
        status = _run()
        sys.stdout.flush()
    except BrokenPipeError:  # as in `jitguard score --all | head`
        pass
    except KeyboardInterrupt:
        status = INTERRUPTED
    except (JitguardError, OSError) as error:
        note(describe_error(error))
        status = ERROR
    stop_all()
    # Unloading numpy and onnxruntime takes longer than scoring a change.
    os._exit(status)


def _run() -> int:
    # Importing click would add a tenth to a hook's time, so the installed forms go around it.
    match sys.argv[1:]:
        case ["hook", "pre-commit" | "pre-push" as stage]:
            return advise(stage)
        case ["hook", "--stop-status", status, "pre-commit" | "pre-push" as stage, "--", *_]:
            if status == str(STOP_STATUS):
                return advise(stage, STOP_STATUS)
    from jitguard.commands.cli import run

    return run()


if __name__ == "__main__":
    main()
