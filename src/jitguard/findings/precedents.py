"""The earlier fixes and reverts that bear on one change. The rules share this work."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from jitguard.budget import Budget
from jitguard.findings.overlaps import Overlap, overlaps_in
from jitguard.findings.places import Places
from jitguard.git.change import Change
from jitguard.history.ancestry import union
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import is_product
from jitguard.history.fixes import Earlier, Fixes
from jitguard.history.past import Past
from jitguard.source.file_diff import EditedPassage, diff_of
from jitguard.wording import counted

_SECONDS_TO_COMPARE = 0.2  # reading fixes stops this long before a hook's time is up


class Precedents:
    def __init__(self, change: Change, past: Past, fixes: Fixes, budget: Budget) -> None:
        self._past, self._fixes = past, fixes
        self._sides = (change.parent, *change.merged) if change.merged else ()
        self._budget, self._time_to_read = budget, budget.less(_SECONDS_TO_COMPARE)
        self._earlier: dict[int, Earlier] = {}  # by file number, as far as asked for
        self._not_compared: list[str] = []
        self.diffs = [diff_of(file) for file in change.files]
        # A file that moves to where it is left out, as to vendor/, still leaves its old place.
        self.files = change.files + [file for file in change.ignored if file.status == "R"]
        # The smallest first, so that a giant file leaves no other without time.
        by_size = sorted(enumerate(change.files), key=lambda each: len(each[1].patch))
        self.product = {  # by file number
            number: self.diffs[number]
            for number, file in by_size
            if file.patch and is_product(file.path, file.is_test)
        }
        self.places = Places(list(self.product.values()))

    def fixes_of(self, file_number: int) -> list[FixRecord]:
        if file_number not in self._earlier:
            past, path = self._past, self.files[file_number].old_path
            if file_number < len(past.by_file):
                commits = past.by_file[file_number]
            else:
                commits = past.history.lineage.commits(path, past.bounds)
            if renamed := list(self._under_old_names(path)):
                commits = union([commits, *renamed])
            earlier = self._fixes.before(path, commits, past.bounds, self._time_to_read)
            self._earlier[file_number] = earlier
        return self._earlier[file_number].fixes

    def _under_old_names(self, path: str) -> Iterator[np.ndarray]:
        """One side of a merge may have gone on with a file that another side has renamed."""
        history, lineage = self._past.history, self._past.history.lineage
        for side in map(history.ancestry, self._sides):
            for name in lineage.names(path, self._past.bounds) - lineage.names(path, side):
                yield lineage.commits(name, side)

    @cached_property
    def edits(self) -> list[EditedPassage]:
        """Those of the product's files."""
        return [edit for diff in self.product.values() for edit in diff.passages]

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """Newest first."""
        overlaps: dict[FixRecord, Overlap] = {}
        for number, diff in self.product.items():
            if not (fixes := self.fixes_of(number)):
                continue
            if self._budget.is_spent:
                self._not_compared.append(diff.file.path)
                continue
            for fix, passages, matches in overlaps_in(diff, fixes, self.places):
                overlaps.setdefault(fix, Overlap(fix, passages, [])).matches.extend(matches)
        return sorted(overlaps.values(), key=lambda each: (-each.fix.time, each.fix.commit))

    @property
    def left_out(self) -> list[str]:
        """In words, what the rules that have run could not be given."""
        notes = []
        asked = {self.files[n].path: earlier for n, earlier in self._earlier.items()}
        late = {path: earlier.late for path, earlier in asked.items()}
        missing = {path: earlier.missing for path, earlier in asked.items()}
        for counts, cause in (late, "no time to read"), (missing, "not in this clone"):
            if paths := [path for path, count in counts.items() if count]:
                fixes = counted(sum(counts.values()), "earlier fix", "earlier fixes")
                notes.append(f"{fixes} of {_files(paths)}: {cause}")
        if self._not_compared:
            files = _files(self._not_compared)
            notes.append(f"the earlier fixes of {files}: no time to compare")
        return notes


def _files(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else counted(len(paths), "file")
