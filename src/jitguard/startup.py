"""What makes a `jitguard` process quicker. The API does none of this: it is process-wide."""

import gc
import os


def tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a pool for tiny matrices only costs time
    gc.set_threshold(200_000)  # imports and parsed code make many objects and little garbage
