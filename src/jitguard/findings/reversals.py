"""Whether an edit takes one passage of a fix back.

It does if it is at the fix's place, what the fix wrote goes, what the fix took out comes back, and
the code around it stays. A new line that uses the fix's names makes it a rewrite. Any other new
line is unrelated, and is left out of the comparison.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from jitguard.findings.places import PlacedEdit
from jitguard.source.passages import HALF, MOST, SOME, Passage, is_name, is_word, occurrences, share


class Match:
    """A passage of a fix, and an edit at its place."""

    def __init__(self, original: Passage, fix: Passage, edit: PlacedEdit) -> None:
        self.original, self.fix, self.edit = original, fix, edit  # `fix` has today's names

    @property
    def only_added(self) -> bool:
        """Whether the fix put code in and took none out."""
        return bool(self.fix.put_in) and not self.fix.taken_out

    @property
    def lost(self) -> float:
        """The share of what the fix wrote that the edit loses."""
        return share(self.fix.gained, self.edit.lost)

    @cached_property
    def reverses(self) -> bool:
        fix = self.fix
        if self.lost < HALF or not _place_stays(fix, self.edit):
            return False
        edit = self._without_new_lines()
        return (
            _most(fix.put_in, edit.taken_out)
            and _most(fix.taken_out, edit.put_in)
            and (self.only_added or share(fix.lost, edit.gained) >= HALF)
            and any(self.edit.deleted + self.edit.added)  # or it lies in a long comment
        )

    @property
    def is_rewritten(self) -> bool:
        own = (line for line in self.edit.deleted if not occurrences(line, self.fix.before))
        tokens = self.fix.taken_out.union(*own) & {*self.fix.before, *self.fix.after}
        names = set(filter(is_name, tokens))
        return any(not names.isdisjoint(line) for line in self._new_lines)

    @property
    def is_of_a_copy(self) -> bool:
        """The fix still stands word for word, with its neighbours, so the edit is elsewhere."""
        return bool(
            self.fix.put_in and occurrences(self.original.after, self.edit.target.new.tokens)
        )

    @cached_property
    def _new_lines(self) -> set[tuple[int, ...]]:
        """Those that hold something new, and neither begin nor end as an older line did."""
        known = {*self.fix.before, *self.edit.before}
        older = [line for line in self.edit.deleted if occurrences(line, self.fix.before)]
        ends = {end for line in older for end in (line[:2], line[-2:])}
        novel = (line for line in self.edit.added if not known.issuperset(line))
        return {line for line in novel if ends.isdisjoint((line[:2], line[-2:]))}

    def _without_new_lines(self) -> Passage:
        edit = self.edit
        if not self._new_lines:
            return edit
        is_kept = (line not in self._new_lines for line in edit.added)
        hunks = [h._replace(added=[line for line in h.added if next(is_kept)]) for h in edit.hunks]
        return PlacedEdit(edit.diff, hunks, edit.moved_to)


def is_at_its_place(fix: Passage, edit: Passage) -> bool:
    """The edit has the fix's neighbours around it, or lies inside a longer fix."""
    around = share(fix.surroundings, edit.phrases_before) if fix.surroundings else 1.0
    return max(around, share(edit.surroundings, fix.phrases_after)) >= HALF


def spellings(fix: Passage, edit: Passage) -> Iterator[Passage]:
    """The fix as it was written, and then with the names that have changed since.

    Each of those is known by the tokens on both sides of it.
    """
    yield fix
    if share(fix.surroundings, edit.phrases_before) < SOME or not _place_stays(fix, edit):
        return
    old = set(filter(is_word, fix.after)).difference(edit.before)
    new = set(filter(is_word, edit.before)).difference(fix.before, fix.after)
    between = {(left, right): word for left, word, right in _threes(edit.before) if word in new}
    names = {
        word: between[left, right]
        for left, word, right in _threes(fix.after)
        if word in old and (left, right) in between
    }
    if names:
        yield Passage(*(tuple(names.get(t, t) for t in side) for side in (fix.before, fix.after)))


def _place_stays(fix: Passage, edit: Passage) -> bool:
    return _most(edit.phrases_before.keys() & fix.surroundings, edit.phrases_after)


def _threes(tokens: tuple[int, ...]) -> Iterator[tuple[int, int, int]]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def _most(part: set[int], among: Iterable[int]) -> bool:
    """All of nothing is there."""
    return not part or share(part, among) >= MOST
