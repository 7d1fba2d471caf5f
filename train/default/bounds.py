"""Keeps lines and files without logic from raising a change's risk.

Commits that bring many tests or docs are blamed more often, as they are features. A network that
saw those counts would punish whoever adds a test, or runs a formatter beside a small edit.
"""

import torch
from torch import Tensor

from jitguard.features.hunks import COLUMN, INPUTS

_LINES, _FILES = ("logic_added", "logic_deleted"), ("logic_files",)
_BOUNDS = {  # each input counts up to the sum of these others
    **dict.fromkeys("la ld file_added file_deleted added deleted blank_lines".split(), _LINES),
    **dict.fromkeys("ns nd nf entropy files_added files_deleted files_renamed".split(), _FILES),
    **dict.fromkeys("source_added source_deleted other_added other_files".split(), ()),
    **dict.fromkeys("test_added test_deleted test_files".split(), ()),
}

# As tensors, so that the graph holds them: which limits add up to each input's bound, and what is
# added to that sum. An input without a bound gets the largest number.
_LIMITS = _LINES + _FILES
_LIMIT_COLUMNS = torch.tensor([COLUMN[name] for name in _LIMITS])
_SUMS = torch.tensor(
    [[float(limit in _BOUNDS.get(name, ())) for name in INPUTS] for limit in _LIMITS]
)
_SLACK = torch.tensor([0.0 if name in _BOUNDS else torch.finfo().max for name in INPUTS])
_SLACK[COLUMN["entropy"]] = -1  # one file has none


def bounded(rows: Tensor) -> Tensor:
    return rows.minimum(rows.index_select(1, _LIMIT_COLUMNS) @ _SUMS + _SLACK)
