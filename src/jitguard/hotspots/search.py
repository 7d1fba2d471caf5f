"""Joins the stages: the place, its fixes, their ranking, and what stands of them."""

from collections.abc import Sequence
from pathlib import Path

from jitguard.assess.pipeline import Pipeline
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.git.tree import files_of
from jitguard.history.repairs import RepairReader
from jitguard.hotspots import tree
from jitguard.hotspots.fixes_in_file import standing_fixes
from jitguard.hotspots.place import find_place
from jitguard.hotspots.ranking import WINDOW, rank
from jitguard.hotspots.result import Hotspots
from jitguard.hotspots.timeline import Timeline
from jitguard.labels.fixes import find_fixes
from jitguard.wording import counted


def find_hotspots(
    pipeline: Pipeline, start: Path, named: str, part: str | None, fixes_files: Sequence[Path]
) -> Hotspots:
    """For the path `named`, as seen from the folder `start`, and a `part` of that file."""
    repository, settings = pipeline.repository, pipeline.settings
    head = _head_of_whole_clone(repository)
    place = find_place(repository, files_of(repository, head), named, part, start)
    found = find_fixes(repository, settings, fixes_files) if fixes_files else None
    notes = [] if found is None else [found.summary]

    timeline = Timeline(repository, pipeline.history([head]), head)
    fixes = timeline.fixes(found)
    recent, reader = timeline.since(fixes, WINDOW), RepairReader(repository, settings)
    if place.path:
        recent = timeline.touching(recent, (file.path for file in place.files))
    repaired, unread = timeline.repaired(recent.tolist(), reader, pipeline.budget.track)
    if unread:
        notes.append(f"left out {counted(unread, 'fix', 'fixes')} that git cannot show")

    fixed = [file for file in place.files if file.path in repaired]
    present = tree.written_by_hand(repository, tree.of_the_product(pipeline.reader, fixed))
    files, functions = rank(repository, timeline, repaired, present.values())
    if place.version and place.span:
        holders = filter(None, map(place.version.outline.function_at, place.span))
        names = {holder.qualified_name for holder in holders}
        functions = [spot for spot in functions if spot.function in names]

    standing = None
    if place.version:
        listed = None if found is None else fixes
        standing, unread = standing_fixes(pipeline, timeline, place, listed)
        if unread:
            notes.append(f"did not look for {counted(unread, 'fix', 'fixes')} that git cannot show")
    line, end = (place.span[0], place.span[-1]) if place.span else (None, None)
    if place.is_new and not standing:
        what = f"line {line} is new: it was" if line == end else "those lines are new: they were"
        notes.append(f"{what} added or changed since the last commit")
    return Hotspots(
        head, timeline.now, place.path, line, files, functions, standing, notes, end, place.function
    )


def _head_of_whole_clone(repository: Repository) -> str:
    if repository.head is None:
        raise JitguardError("there are no commits yet, and so no fixes")
    if repository.shallow_boundary:
        raise JitguardError(
            "this clone is shallow, and hotspots need the whole history: "
            "deepen it with `git fetch --unshallow`"
        )
    if repository.is_filtered:
        raise JitguardError(
            "this clone is filtered, and hotspots need the old versions of its files: "
            "use a clone made without --filter"
        )
    return repository.head
