"""The symbols that a change edits, each with the lines at and around its edits."""

from dataclasses import dataclass, field
from functools import cache

from jitguard.git.change import ChangedFile
from jitguard.history.fix_code import may_hold_tests
from jitguard.source.file_diff import FileDiff, diff_of
from jitguard.source.kinds import is_source
from jitguard.source.outline import Symbol
from jitguard.source.paths import stem_of
from jitguard.testing.neighbourhood import Neighbourhood, Unit
from jitguard.testing.summary import kind_in

_AROUND = 3  # lines


@dataclass
class EditedPlace:
    unit: Unit
    lines: list[bytes] = field(default_factory=list)  # as `FileVersion.code` has them
    around: list[bytes] = field(default_factory=list)


def places_in(file: ChangedFile, code: Neighbourhood) -> list[EditedPlace]:
    """The file itself is the place of a rename, and of what lies in no symbol or is no code."""
    whole = Unit(file.path, -1, "file", stem_of(file.old_path), file.path)
    if not is_source(file.path, file.is_test):
        return [EditedPlace(whole)]
    places = {whole: EditedPlace(whole)} if file.status == "R" else {}
    diff = diff_of(file)
    present = {(unit.qualified_name, unit.start): unit for unit in code.units(file.path)}

    @cache
    def unit_of(symbol: Symbol, is_old: bool) -> Unit:
        now = _successor(symbol, diff) if is_old else symbol
        if now and (unit := present.get((now.qualified_name, now.start))):
            return unit
        if symbol.parent and symbol.is_local:
            return unit_of(symbol.parent, is_old)
        # It is gone, but its users may still name it.
        kind = kind_in(symbol, may_hold_tests(file.path, file.is_test))
        return Unit(file.path, -1, kind, symbol.name, symbol.qualified_name)

    for hunk in (edit.hunk for edit in diff.edits if edit.is_logic):
        sides = (diff.old, hunk.old_start, hunk.deleted), (diff.new, hunk.start, hunk.added)
        for version, start, lines in sides:
            for line, text in enumerate(version.code[start - 1 : start - 1 + len(lines)], start):
                if text.strip():
                    symbol = version.outline.symbol_at(line)
                    unit = unit_of(symbol, version is diff.old) if symbol else whole
                    place = places.setdefault(unit, EditedPlace(unit))
                    place.lines.append(text)
                    if symbol:
                        first, last = (
                            max(symbol.top, line - _AROUND),
                            min(symbol.end, line + _AROUND),
                        )
                        place.around += version.code[first - 1 : last]
    return list(places.values())


def _successor(old: Symbol, diff: FileDiff) -> Symbol | None:
    """Of several overloads, the one that stands where it stood."""
    line = diff.new_line(old.start - 1)
    namesakes = diff.outline.named(old.qualified_name)
    return min(namesakes, key=lambda now: abs(now.start - line), default=None)
