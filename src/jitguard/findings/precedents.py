"""The earlier fixes and reverts that bear on one change. The rules share this work."""

from functools import cached_property
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.findings.matches import Match, best_match
from jitguard.git.change import Change
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import is_product
from jitguard.history.fixes import Earlier, Fixes
from jitguard.history.past import Past
from jitguard.source.file_diff import EditedPassage, diff_of
from jitguard.wording import counted

MOST_LINES = 20_000  # changed ones, of the files that are compared with fixes

_SECONDS_TO_COMPARE = 0.2  # reading fixes stops this long before a hook's time is up


class Overlap(NamedTuple):
    """A fix whose code the change edits."""

    fix: FixRecord
    weight: int  # of all the fix's passages
    matches: list[Match]

    def share_of(self, matches: list[Match]) -> float:
        return sum(match.fix.weight for match in matches) / self.weight


class Precedents:
    def __init__(self, change: Change, past: Past, fixes: Fixes, budget: Budget) -> None:
        self._change, self._past, self._fixes = change, past, fixes
        self._budget = budget.less(_SECONDS_TO_COMPARE)
        self._earlier: dict[int, Earlier] = {}  # by file number, as far as asked for
        self._files_left_out = 0
        self.diffs = [diff_of(file) for file in change.files]

    def fixes_of(self, file_number: int) -> list[FixRecord]:
        if file_number not in self._earlier:
            file, commits = self._change.files[file_number], self._past.by_file[file_number]
            earlier = self._fixes.before(file.old_path, commits, self._past.bounds, self._budget)
            self._earlier[file_number] = earlier
        return self._earlier[file_number].fixes

    @cached_property
    def edits(self) -> list[EditedPassage]:
        """Those of the product's files."""
        return [edit for number in self._compared for edit in self.diffs[number].passages]

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """Newest first."""
        near: dict[FixRecord, list[EditedPassage]] = {}
        for number in self._compared:
            diff = self.diffs[number]
            if diff.file.status == "D" or not (fixes := self.fixes_of(number)):
                continue
            lost = set[int]().union(*(edit.lost for edit in diff.passages))
            for fix in fixes:
                common = len(lost.intersection(fix.gained))
                if common and (8 * common >= len(fix.gained) or 3 * common >= len(lost)):
                    near.setdefault(fix, []).extend(diff.passages)
        overlaps = []
        for fix in sorted(near, key=lambda each: (each.time, each.commit), reverse=True):
            passages = [passage for file in fix.files for passage in file.passages]
            best = (best_match(passage, passages, near[fix]) for passage in passages)
            if matches := [match for match in best if match]:
                overlaps.append(Overlap(fix, sum(each.weight for each in passages), matches))
        return overlaps

    @property
    def left_out(self) -> list[str]:
        """In words, what the rules that have run could not be given."""
        notes = []
        asked = {self._change.files[n].path: earlier for n, earlier in self._earlier.items()}
        late = {path: earlier.late for path, earlier in asked.items()}
        missing = {path: earlier.missing for path, earlier in asked.items()}
        for counts, cause in (late, "no time to read"), (missing, "not in this clone"):
            if paths := [path for path, count in counts.items() if count]:
                fixes = counted(sum(counts.values()), "earlier fix", "earlier fixes")
                files = paths[0] if len(paths) == 1 else counted(len(paths), "file")
                notes.append(f"{fixes} of {files}: {cause}")
        if self._files_left_out:
            files = counted(self._files_left_out, "file")
            notes.append(f"the earlier fixes of {files}: past {MOST_LINES:,} changed lines")
        return notes

    @cached_property
    def _compared(self) -> list[int]:
        """The smallest edits first, so that one giant file leaves no other out."""
        sizes = {
            number: file.lines_added + file.lines_deleted
            for number, file in enumerate(self._change.files)
            if file.patch and is_product(file.path, file.is_test)
        }
        numbers, lines = [], 0
        for number in sorted(sizes, key=sizes.__getitem__):
            lines += sizes[number]
            if lines <= MOST_LINES:
                numbers.append(number)
            elif len(self._past.by_file[number]):
                self._files_left_out += 1
        return sorted(numbers)
