"""What to keep in a file: the fixes whose code still stands there, why, and with which tests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from jitguard.assess.pipeline import Pipeline
from jitguard.findings.citations import cite
from jitguard.git.diffs import parse_files
from jitguard.git.process import as_argument
from jitguard.git.repository import Repository
from jitguard.history.fix_code import FixedFile, code_written, is_product
from jitguard.history.fixes import MOST_FILES, Fixes
from jitguard.history.index import FIX, REVERT
from jitguard.history.message_kinds import is_about_security
from jitguard.history.repairs import LONGEST_SUBJECT, RepairReader
from jitguard.hotspots.place import AskedPlace
from jitguard.hotspots.result import StandingFix
from jitguard.hotspots.timeline import Timeline
from jitguard.hotspots.why import why_in
from jitguard.source.passages import CONTEXT
from jitguard.stakes.footprints import Ground
from jitguard.stakes.guards import Guards, commands_for

_Written = dict[str, list[FixedFile] | None]  # by fix; None if git cannot show it


def standing_fixes(
    pipeline: Pipeline, timeline: Timeline, place: AskedPlace, listed: np.ndarray | None
) -> tuple[list[StandingFix], int]:
    """Newest first, and how many fixes git cannot show. `listed` are a tracker's fixes."""
    assert place.version is not None
    repository, ground = pipeline.repository, Ground(place.version)
    repairs = RepairReader(repository, pipeline.settings)
    guards = Guards(repository, timeline.history, timeline.bounds, timeline.head)
    written, missing = _written(pipeline, timeline, place.path, listed)
    standing = {}
    for commit, files in sorted(written.items()):
        found = {each.line for each in ground.footprints(files or [])}
        if lines := sorted(found.intersection(place.span or found)):
            fix, tests = cite(commit, repository), guards.of(commit, repairs.tests(commit))
            standing[fix.time, fix.subject] = StandingFix(  # a fix and its cherry-picks are one
                commit=commit,
                time=fix.time,
                subject=fix.subject[:LONGEST_SUBJECT],
                lines=lines,
                is_security=is_about_security(fix.message),
                why=why_in(fix.message, fix.subject),
                tests=[test.id for test in tests],
                commands=commands_for(tests),
            )
    newest_first = sorted(standing.values(), key=lambda fix: (fix.time, fix.commit), reverse=True)
    return newest_first, missing + list(written.values()).count(None)


def _written(
    pipeline: Pipeline, timeline: Timeline, path: str, listed: np.ndarray | None
) -> tuple[_Written, int]:
    """The fixes' own records serve, unless a tracker names others or the file is no product's.

    A fix of many files has none either.
    """
    history, settings = timeline.history, pipeline.settings
    commits = history.lineage.commits(path, timeline.bounds)
    earlier = Fixes(pipeline.repository, settings, history).before(
        path, commits, timeline.bounds, pipeline.budget
    )
    records = [fix for fix in earlier.fixes if not fix.is_revert]
    if listed is None and is_product(path, settings.calls_test(path)):
        index, names = history.index, history.lineage.names(path, timeline.bounds)
        is_fix = index.flags[commits] & (FIX | REVERT) == FIX
        large = commits[is_fix & (index.size[commits] > MOST_FILES)].tolist()
        written = _read(pipeline.repository, {n: n for n in map(index.commit_id, large)}, names)
        return written | {fix.commit: fix.files for fix in records}, earlier.missing
    near = {*map(history.index.commit_id, commits.tolist()), *(fix.commit for fix in records)}
    pairs = _with_their_commits(timeline, timeline.fixes(None) if listed is None else listed)
    return _read(pipeline.repository, {commit: fix for commit, fix in pairs if commit in near}), 0


def _read(repository: Repository, fix_of: dict[str, str], paths: Iterable[str] = ()) -> _Written:
    """From the patches of these commits. Without `paths`, those of all their files."""
    written: _Written = defaultdict(list)
    options = "-p", f"-U{CONTEXT}", "--", *map(as_argument, paths)
    for commit, patch in repository.diffs(sorted(fix_of), *options):
        if isinstance(patch, bytes) and (known := written[fix_of[commit]]) is not None:
            known += map(code_written, parse_files(patch))
        else:
            written[fix_of[commit]] = None
    return written


def _with_their_commits(timeline: Timeline, fixes: np.ndarray) -> Iterator[tuple[str, str]]:
    """Each commit with its fix. A tracker may name a merge, and the innermost fix comes last."""
    commit_id = timeline.index.commit_id
    groups = [(timeline.history.graph.brought_in(fix), commit_id(fix)) for fix in fixes.tolist()]
    for commits, fix in sorted(groups, key=lambda group: (-len(group[0]), group[1])):
        for commit in commits:
            yield commit_id(commit), fix
