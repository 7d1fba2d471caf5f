"""How the `jitguard` process starts quickly. The API does none of this: it is process-wide."""

import contextlib
import gc
import os
import sys
import threading


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a pool for tiny matrices only costs time
    gc.set_threshold(100_000)  # imports and parsed code make many objects and little garbage


def start_imports() -> None:
    """Load numpy and onnxruntime while git is being asked the first questions."""

    def import_all() -> None:
        with contextlib.suppress(Exception):  # whoever needs it imports it too, and meets the error
            import jitguard.assess.assessor  # noqa: F401

    sys.setswitchinterval(0.001)  # answer git promptly while the imports hold the interpreter
    threading.Thread(target=import_all, daemon=True).start()
