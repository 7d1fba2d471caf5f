"""Git starts, and does what work it can, while numpy and onnxruntime are being imported."""

import contextlib
import gc
import importlib
import sys
import threading

from jitguard.diffs import COMMIT_FORMAT, ChangeReader
from jitguard.git import CHECK_MAILMAP, DIFF_TREE, WALK


def start_imports() -> None:
    def import_all() -> None:
        gc.disable()  # imports make many objects and no garbage
        with contextlib.suppress(Exception):  # whoever needs it imports it too, and meets the error
            importlib.import_module("jitguard.assessment")
        gc.freeze()
        gc.enable()

    sys.setswitchinterval(0.001)  # answer git promptly while the imports hold the interpreter
    threading.Thread(target=import_all, daemon=True).start()


def start_git(reader: ChangeReader, staged: bool) -> None:
    repository = reader.repository
    reader.start_early(staged)
    repository.expect(WALK, (*DIFF_TREE, COMMIT_FORMAT))  # for a commit that the index lacks
    if repository.has_mailmap:
        repository.expect(CHECK_MAILMAP)
