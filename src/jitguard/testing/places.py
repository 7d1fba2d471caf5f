"""The symbols that a change edits, each with the lines at and around its edits."""

from dataclasses import dataclass, field

from jitguard.git.change import ChangedFile
from jitguard.source.file_diff import diff_of
from jitguard.source.file_version import FileVersion
from jitguard.source.outline import Symbol
from jitguard.testing.neighbourhood import Neighbourhood, Unit
from jitguard.testing.summary import stem_of

_AROUND = 3  # lines


@dataclass
class EditedPlace:
    unit: Unit
    lines: list[bytes] = field(default_factory=list)  # as `FileVersion.code` has them
    around: list[bytes] = field(default_factory=list)


def places_in(file: ChangedFile, code: Neighbourhood) -> list[EditedPlace]:
    """What lies outside any symbol is one place, which is named after the file."""
    diff = diff_of(file)
    present = {(unit.qualified_name, unit.start): unit for unit in code.units(file.path)}
    places: dict[Unit, EditedPlace] = {}

    def unit_of(symbol: Symbol | None, version: FileVersion) -> Unit:
        if symbol is None:
            return Unit(file.path, -1, "file", stem_of(file.path), file.path)
        for each in reversed(symbol.nesting):
            namesakes = diff.outline.named(each.qualified_name) if version is diff.old else [each]
            line = diff.new_line(each.start - 1) if version is diff.old else each.start
            for now in sorted(namesakes, key=lambda now: abs(now.start - line))[:1]:
                if unit := present.get((now.qualified_name, now.start)):
                    return unit
            if not each.is_local:  # it is gone, but its users may still name it
                break
        return Unit(file.path, -1, each.kind.value, each.name, each.qualified_name)

    for edit in (edit for edit in diff.edits if edit.is_logic):
        hunk = edit.hunk
        sides = (diff.old, hunk.old_start, hunk.deleted), (diff.new, hunk.start, hunk.added)
        for version, start, lines in sides:
            known: dict[Symbol | None, Unit] = {}
            for index, text in enumerate(version.code[start - 1 :][: len(lines)], start - 1):
                if text.strip():
                    symbol = version.outline.symbol_at(index + 1)
                    unit = known.get(symbol) or known.setdefault(symbol, unit_of(symbol, version))
                    place = places.setdefault(unit, EditedPlace(unit))
                    place.lines.append(text)
                    top, end = (symbol.top - 1, symbol.end) if symbol else (index, index)
                    place.around += version.code[
                        max(top, index - _AROUND) : min(end, index + _AROUND + 1)
                    ]
    return list(places.values())
