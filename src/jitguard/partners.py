"""The check from history: a file that nearly always changes with one of these, and did not."""

from typing import NamedTuple

import numpy as np

from jitguard.change import Change
from jitguard.diffs import ChangeReader
from jitguard.history.past import Past

_LOOKED_AT = 20  # of a file's newest commits
_FEWEST = 10
_LEAST_SHARE = 0.9
_SWEEPING = 15  # files in a commit; sweeps tie unrelated files together


class MissingPartner(NamedTuple):
    path: str
    changed_with: str
    together: int
    commits: int

    @property
    def statement(self) -> str:
        return (
            f"{self.path} changed with {self.changed_with} in {self.together} of its last "
            f"{self.commits} commits, and is not in this one"
        )


def missing_partner(
    change: Change, past: Past, file_numbers: list[int], reader: ChangeReader
) -> MissingPartner | None:
    index = past.history.index
    for number in file_numbers:
        commits = past.by_file[number]
        if len(commits) < _FEWEST:
            continue
        # The id settles ties, which the order of the index must not.
        commits = commits[np.lexsort((index.ids[commits, 0], index.time[commits]))[-_LOOKED_AT:]]
        if 2 * np.count_nonzero(index.size[commits] > _SWEEPING) >= len(commits):
            continue
        touched = np.sort(past.history.paths_in(commits))
        # In a sorted list, a path that stands `least` times is also `least - 1` places on.
        least = int(np.ceil(_LEAST_SHARE * len(commits)))
        frequent = touched[least - 1 :][touched[least - 1 :] == touched[: 1 - least]]
        partners = {index.paths[path]: path for path in frequent.tolist()}
        for file in (*change.files, *change.ignored):
            partners.pop(file.path, None)
            partners.pop(file.old_path, None)
        for path in sorted(partners):
            if not path.endswith("/") and reader.is_live(path, change.parent):
                together = int(np.count_nonzero(touched == partners[path]))
                return MissingPartner(path, change.files[number].path, together, len(commits))
    return None
