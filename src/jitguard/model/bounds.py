"""Keeps lines and files without logic from raising a change's risk.

Commits that bring many tests or docs are blamed more often, as they are features. A network that
saw those counts would punish whoever adds a test, or runs a formatter beside a small edit.
"""

from collections.abc import Sequence

import numpy as np

_LINES, _FILES = ("logic_added", "logic_deleted"), ("logic_files",)
_LIMITS = _LINES + _FILES
_BOUNDS = {  # each input counts up to the sum of these others
    **dict.fromkeys("la ld file_added file_deleted added deleted blank_lines".split(), _LINES),
    **dict.fromkeys("ns nd nf entropy files_added files_deleted files_renamed".split(), _FILES),
    **dict.fromkeys("source_added source_deleted other_added other_files".split(), ()),
    **dict.fromkeys("test_added test_deleted test_files".split(), ()),
}


def bounds_of(inputs: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`columns`, `sums` and `slack`: the inputs count up to `rows[:, columns] @ sums + slack`."""
    if missing := {*_LIMITS, "entropy"} - {*inputs}:
        raise ValueError(f"it lacks the input {min(missing)}")
    columns = np.array([inputs.index(name) for name in _LIMITS])
    sums = [[limit in _BOUNDS.get(name, ()) for name in inputs] for limit in _LIMITS]
    slack = [0 if name in _BOUNDS else np.finfo(np.float32).max for name in inputs]
    slack[inputs.index("entropy")] = -1  # one file has none
    return columns, np.array(sums, np.float32), np.array(slack, np.float32)
