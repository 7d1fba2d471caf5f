"""What one edit does to one passage of a fix.

The shares here were tuned by `train/studies/findings`. They leave room for a neighbouring line to
have changed since the fix.
"""

from functools import cached_property

from jitguard.findings import conditions
from jitguard.source.file_diff import EditedPassage
from jitguard.source.passages import (
    Passage,
    is_long_word,
    is_word,
    share,
    token_of,
)

_CHECKS = frozenset(
    map(token_of, b"if elif elsif unless && || and or assert except catch rescue guard".split())
)
_MOST_REMOVALS = 3  # a name that goes in as many other places is being retired, with its feature


class Match:
    def __init__(self, fix: Passage, edit: EditedPassage) -> None:
        self.fix, self.edit = fix, edit
        found = fix.surroundings & edit.phrases_before.keys()
        self.in_place = share(fix.surroundings, found) if fix.surroundings else 1.0
        self.place_stays = share(found, edit.phrases_after) if found else 1.0
        self.lost = share(fix.gained, edit.lost)
        self.restored = share(fix.lost, edit.gained)
        self.words_lost = share(fix.put_in, edit.taken_out)

    @property
    def only_added(self) -> bool:
        """Whether the fix put code in and took none out."""
        return bool(self.fix.put_in) and not self.fix.taken_out

    @property
    def drops_check(self) -> bool:
        return not _CHECKS.isdisjoint(self.fix.put_in & self.edit.taken_out)

    @property
    def reverses(self) -> bool:
        """The code is again as it was before the fix."""
        fix, edit = self.fix, self.edit
        if self.place_stays < 0.7 or (self.only_added and self.words_lost < 0.85):
            return False
        if self.lost >= 0.8 and self.restored >= 0.7:
            return True
        # Its neighbours have changed, since the fix or in this edit. Its own tokens still tell.
        if (edit.taken_out, edit.put_in) == (fix.put_in, fix.taken_out):
            is_there = min(self.lost, self.in_place) >= 0.5  # and not in a line that is like it
            return is_there and (bool(fix.put_in) or self.restored >= 0.5)
        return (
            min(self.lost, self.words_lost) >= 0.8
            and self.in_place >= 0.5
            and not any(map(is_word, edit.taken_out ^ fix.put_in))
            and fix.taken_out <= edit.put_in
            and (self.drops_check or self.restored >= 0.5)
        )

    @property
    def puts_back(self) -> bool:
        """Most of what the fix took out is there again."""
        words_back = share(self.fix.taken_out, self.edit.put_in)
        is_back = self.restored >= 0.6 or (self.restored >= 0.3 and words_back >= 0.8)
        return (
            is_back
            and not self.only_added
            and min(self.lost, self.words_lost, self.in_place) >= 0.5
        )

    @property
    def takes_out(self) -> bool:
        """What the fix put in is gone, and little else with it."""
        others = self.edit.taken_out - self.fix.put_in
        new_words = set(filter(is_word, self.edit.put_in)).difference(self.fix.before)
        return (
            min(self.lost, self.in_place) >= 0.5
            and min(self.words_lost, self.place_stays) >= 0.7
            and len(others) <= max(2, len(self.fix.put_in))
            and ((self.drops_check and not new_words) or self.restored >= 0.5)
            and _CHECKS.isdisjoint(self.edit.put_in)
        )

    @property
    def weakens(self) -> bool:
        """The edit does nothing but drop one of the conditions that the fix wrote."""
        return (
            self.drops_check
            and not self.edit.put_in
            and share(self.edit.lost, self.fix.gained) >= 0.6
            and share(self.fix.gained, self.edit.phrases_before) >= 0.6
        )

    @property
    def switches_off(self) -> bool:
        return conditions.switches_off(self._its_checks)

    @property
    def inverts(self) -> bool:
        return conditions.inverts(self._its_checks)

    def is_at_its_place(self, whole_fix: list[Passage]) -> bool:
        """A check may lie so deep in a long fix that none of the fix's surroundings are in sight.

        Its file must then hold no copy of it that the fix did not write.
        """
        if self.in_place >= 0.3:
            return True
        if not (self.switches_off or self.inverts):
            return False
        in_sight = self.fix.gained & self.edit.phrases_before.keys()
        return any(
            self.edit.diff.old.phrases[phrase]
            <= sum(one.phrases_after[phrase] - one.phrases_before[phrase] for one in whole_fix)
            for phrase in in_sight
        )

    @cached_property
    def _its_checks(self) -> conditions.EditedChecks:
        return conditions.edited_checks(self.edit) if self._edits_its_check else []

    @property
    def _edits_its_check(self) -> bool:
        """The fix wrote the condition that the edit changes, at this very place."""
        return (
            not _CHECKS.isdisjoint(self.fix.put_in)
            and share(self.edit.lost, self.fix.gained) >= 0.6
            and share(set(self.edit.phrases_before), self.fix.phrases_after) >= 0.6
        )

    def is_explained_by(self, others: list[EditedPassage]) -> bool:
        """Whether the rest of the change takes the fix's code in, or retires what it used."""
        phrases = self.fix.gained & self.edit.lost
        names = set(filter(is_long_word, self.fix.put_in & self.edit.taken_out))
        if any(share(phrases, e.gained) >= 0.35 or share(names, e.put_in) > 0.5 for e in others):
            return True
        return any(sum(name in e.taken_out for e in others) >= _MOST_REMOVALS for name in names)


def best_match(fix: Passage, whole_fix: list[Passage], edits: list[EditedPassage]) -> Match | None:
    """With the edit that is at the fix's place, if there is one."""
    near = [edit for edit in edits if not fix.gained.isdisjoint(edit.lost)]
    matches = [match for edit in near if (match := _match(fix, edit)).is_at_its_place(whole_fix)]
    return max(matches, key=lambda each: 2 * each.lost + each.in_place, default=None)


def _match(fix: Passage, edit: EditedPassage) -> Match:
    match = Match(fix, edit)
    if match.in_place < 0.15 or match.reverses or not (names := _new_names(fix, edit)):
        return match
    before, after = (tuple(names.get(t, t) for t in side) for side in (fix.before, fix.after))
    renamed = Match(Passage(before, after), edit)
    if not renamed.reverses:
        return match
    # Where the fix still stands as it was written, the edit is of its look-alike.
    return match if share(fix.gained, edit.diff.old.phrases) >= 0.8 else renamed


def _new_names(fix: Passage, edit: EditedPassage) -> dict[int, int]:
    """The names that have changed since the fix, each known by the tokens on both sides of it."""
    old, new = set(fix.after) - set(edit.before), set(edit.before) - set(fix.after + fix.before)
    between = {
        (left, right): token
        for left, token, right in zip(edit.before, edit.before[1:], edit.before[2:], strict=False)
        if token in new and is_word(token)
    }
    return {
        token: between[left, right]
        for left, token, right in zip(fix.after, fix.after[1:], fix.after[2:], strict=False)
        if token in old and is_word(token) and (left, right) in between
    }
