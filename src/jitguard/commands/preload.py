"""Imports take longer than git does, so they run while git is being waited for."""

import contextlib
import gc
import importlib
import sys
import threading


def preload(table: bool) -> None:
    modules = ["numpy", "onnxruntime"] + ["rich.console"] * table

    def import_all() -> None:
        # Whoever needs a module imports it too, and will meet the error there.
        with contextlib.suppress(Exception):
            for module in modules:
                importlib.import_module(module)
        gc.freeze()
        gc.enable()

    gc.disable()  # imports make many objects and no garbage
    sys.setswitchinterval(0.0005)  # answer git promptly while the imports hold the interpreter
    threading.Thread(target=import_all, daemon=True).start()
