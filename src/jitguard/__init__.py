"""Does this change deserve a second look, where, and why?"""

import os

# Here, because it must precede every import of onnxruntime, in training and tests too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# The matrices are tiny: a pool of BLAS threads only costs start-up time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Windows would otherwise run a git.exe that a cloned repository holds.
os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
