"""The change removes or renames a file or a definition that something else still names."""

import posixpath
from collections.abc import Iterator

from jitguard.budget import OutOfTimeError
from jitguard.findings.definitions import gone_definitions
from jitguard.findings.file_names import GoneFile
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.findings.survivors import Survivors, may_refer
from jitguard.findings.uses import Mention, may_use, uses_of
from jitguard.git.process import GitError, decode
from jitguard.source.conventions import is_for_tests
from jitguard.source.detection import language_of
from jitguard.wording import counted

_UNCHECKED = "uses of what it removes: "
_LACKING = "files are not in this clone"


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    files, told = Survivors(inquiry), set[Mention]()
    try:
        for action, places in _removals(inquiry, files):
            reasons = inquiry.reader.why_left_out([path for path, _ in places])
            places = [place for place, why in zip(places, reasons, strict=True) if not why]
            if not told.issuperset(places):  # an import of a package names each of its files
                told.update(places)
                yield _finding(action, places)
    except OutOfTimeError:
        inquiry.left_out.append(f"{_UNCHECKED}no time to search")
    except GitError:
        files.lacks_files = True
    if files.lacks_files:
        inquiry.left_out.append(_UNCHECKED + _LACKING)


def _removals(inquiry: Inquiry, files: Survivors) -> Iterator[tuple[str, list[Mention]]]:
    """One search serves them all."""
    gone_files = dict(_gone_files(inquiry, files))
    definitions, gone_paths = [], {file.path for file in gone_files}
    for diff in inquiry.precedents.diffs:
        inquiry.budget.check()
        if diff.file.status != "D" or diff.file.path in gone_paths:
            definitions += [gone for gone in gone_definitions(diff) if gone.may_be_missed]
    words = {gone.name for gone in definitions}.union(*(file.words for file in gone_files))
    if not words:
        return
    by_reach = {(language_of(gone.home), gone.scope): gone for gone in definitions}.values()
    files.search(
        words,
        lambda path: (
            bool(gone_files and may_refer(path)) or any(may_use(path, g) for g in by_reach)
        ),
    )
    for file, verb in gone_files.items():
        yield f"{verb} {file.path}", list(file.mentions())
    for gone in definitions:
        yield f"removes `{decode(gone.name)}` from {gone.home}", uses_of(gone, files)


def _gone_files(inquiry: Inquiry, files: Survivors) -> Iterator[tuple[GoneFile, str]]:
    """One that git is now told to ignore is still there for whoever builds."""
    lists = [file for file in inquiry.change.files if file.path.endswith(".gitignore")]
    patterns = (line.strip() for file in lists for hunk in file.hunks for line in hunk.added)
    untracked = {posixpath.basename(decode(pattern)) for pattern in patterns}
    for file in inquiry.precedents.files:
        if file.status not in "DR" or any(inquiry.reader.why_left_out([file.old_path])):
            continue
        gone = GoneFile(file.old_path, files)
        if not gone.is_replaced and posixpath.basename(gone.path) not in untracked:
            yield gone, "renames" if file.status == "R" else "deletes"


def _finding(action: str, places: list[Mention]) -> Finding:
    """It stands where the name is still used, which is the line to mend."""
    path, line = min(places, key=lambda place: (is_for_tests(place[0]), place))
    message = f"{action}, which this line still names"
    if len(places) > 1:
        message += f" (also in {counted(len(places) - 1, 'other file')})"
    return Finding(RULE.name, path, line, [], message)


RULE = Rule(
    "still-referenced",
    _find,
    "Something that the change removes is still named",
    "It removes or renames a file or a definition that code, a script or a setting still names.",
    "Update the line that names it, or keep the old name.",
    reads_history=False,
)
