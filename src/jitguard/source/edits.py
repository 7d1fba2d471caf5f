"""What each hunk of a file does. Scoring, labels and findings all start here.

    for edit in read_edits(file):
        edit.is_logic  # False for comments and layout; when in doubt, True
        edit.new.keys()  # the added lines, as reformatting leaves them

For a whole file, `lines.read_file(content, syntax_of(path)).lines.keys()` gives the same keys.
"""

from dataclasses import dataclass

from jitguard.git.change import ChangedFile, Hunk
from jitguard.source.layout import find_layout
from jitguard.source.lines import Lines
from jitguard.source.versions import Versions

NO_LINES = Hunk(1, 0, [b""], [])  # stands for what happens to a file as a whole


@dataclass(slots=True, eq=False)
class Edit:
    hunk: Hunk
    old: Lines
    new: Lines
    is_logic: bool
    is_formatting: bool  # of layout, brackets, commas or quotes alone
    versions: Versions


def edit_without_lines(file: ChangedFile) -> Edit:
    versions = Versions(file)
    return Edit(NO_LINES, versions.lines([b""]), versions.lines([]), True, False, versions)


def read_edits(file: ChangedFile) -> list[Edit]:
    """One for each of the file's hunks."""
    if not file.has_lines or not (file.hunks or file.status == "D"):
        return []
    if not file.hunks:  # even an empty file may be missed
        return [edit_without_lines(file)]
    versions = Versions(file)
    sides = versions.sides()
    layout, formatting = (set(), set()) if file.status in "DT" else find_layout(versions, sides)
    return [
        Edit(hunk, old, new, number not in layout, number in formatting, versions)
        for number, (hunk, (old, new, _)) in enumerate(zip(file.hunks, sides, strict=True))
    ]
