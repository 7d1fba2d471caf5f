"""Lays the edits of a change beside the passages of the earlier fixes of its files."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from jitguard.findings.places import PlacedEdit, Places
from jitguard.findings.reversals import Match, is_at_its_place, spellings
from jitguard.history.fix import FixRecord
from jitguard.source.file_diff import FileDiff, neighbours
from jitguard.source.passages import CHECKS, SOME, Passage, phrases_in


class Overlap(NamedTuple):
    """A fix whose code the change edits."""

    fix: FixRecord
    passages: list[Passage]
    matches: list[Match]

    def share_of(self, matches: list[Match]) -> float:
        weights = {match.original: match.original.weight for match in matches}
        return sum(weights.values()) / sum(passage.weight for passage in self.passages)


class _Losses:
    """The phrases that a file's edits lose, which rule most fixes out at a glance."""

    def __init__(self, edits: list[PlacedEdit]) -> None:
        self.edits: dict[int, list[PlacedEdit]] = {}
        self._checks: dict[int, set[frozenset[int]]] = {}  # those of one line, by one of them
        for edit in edits:
            for phrase in edit.lost:
                self.edits.setdefault(phrase, []).append(edit)
            for line in edit.deleted if not CHECKS.isdisjoint(edit.before) else []:
                if not CHECKS.isdisjoint(line):
                    lost = frozenset(edit.lost.intersection(phrases_in(line)) or edit.lost)
                    self._checks.setdefault(min(lost, default=0), set()).add(lost)

    def bear_on(self, gained: Collection[int]) -> bool:
        """Whether they hold a fair part of these, or a check is lost that is all among them."""
        if not (common := self.edits.keys() & gained):
            return False
        checks = (check for key in self._checks.keys() & common for check in self._checks[key])
        return len(common) >= SOME * len(gained) or any(check <= common for check in checks)


def overlaps_in(diff: FileDiff, fixes: list[FixRecord], places: Places) -> Iterator[Overlap]:
    edits = places.edits_of(diff)
    losses = _Losses(edits)
    fixes = [fix for fix in fixes if losses.bear_on(fix.gained)]
    if fixes and (moved := list(places.moved_from(diff))):
        losses = _Losses(edits + moved)
    for fix in fixes:
        passages = [passage for file in fix.files for passage in file.passages]
        near = (passage for passage in passages if losses.bear_on(passage.gained))
        if matches := [match for passage in near for match in _matches(passage, losses)]:
            yield Overlap(fix, passages, matches)


def _matches(passage: Passage, losses: _Losses) -> Iterator[Match]:
    """A fix's passage may span several hunks, which are then read together."""
    near = {edit for phrase in passage.gained for edit in losses.edits.get(phrase, ())}
    found: dict[tuple[FileDiff, FileDiff | None], dict[int, PlacedEdit]] = {}
    for edit in sorted(near, key=lambda each: each.hunks[0].old_start):
        if any(is_at_its_place(fix, edit) for fix in spellings(passage, edit)):
            found.setdefault((edit.diff, edit.moved_to), {})[edit.hunks[0].old_start] = edit
    for (diff, moved_to), edits in found.items():
        for hunks in neighbours([edit.hunks[0] for edit in edits.values()]):
            edit = edits[hunks[0].old_start]
            edit = PlacedEdit(diff, hunks, moved_to) if hunks[1:] else edit
            yield from (Match(passage, fix, edit) for fix in spellings(passage, edit))
