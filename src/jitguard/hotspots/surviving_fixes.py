"""The fixes that wrote a file's present lines, past renames, moves, reformatting and merges."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from jitguard.assess.pipeline import Pipeline
from jitguard.history.repairs import LONGEST_SUBJECT
from jitguard.hotspots.place import AskedPlace
from jitguard.hotspots.result import StandingFix
from jitguard.hotspots.timeline import Timeline
from jitguard.labels.log import Log
from jitguard.labels.tracing import Tracer

_WORD = re.compile(rb"[\w\x80-\xff]")  # a blank line or a lone bracket is nothing of a fix


def standing_fixes(
    pipeline: Pipeline, timeline: Timeline, place: AskedPlace, fixes: np.ndarray
) -> tuple[list[StandingFix], bool]:
    """Newest first, and whether git could show all that it took."""
    wanted = {  # from HEAD's numbers to those on disk
        line.number_in_head: number
        for number, line in enumerate(place.lines or [], 1)
        if line.number_in_head
        and (_WORD.search(line.text) if place.line is None else number == place.line)
    }
    if not wanted or not len(fixes):
        return [], True
    log = Log(pipeline.repository)
    tracer = Tracer(pipeline.repository, pipeline.settings, log, by_file=True)
    fix_of = dict(_with_their_commits(timeline, fixes))
    written = defaultdict(list)
    for line, commit in tracer.trace_lines(place.path, wanted, pipeline.budget.track).items():
        if commit in fix_of:
            written[fix_of[commit]].append(wanted[line])
    standing = [
        StandingFix(fix, log[fix].time, log[fix].subject[:LONGEST_SUBJECT], sorted(lines))
        for fix, lines in written.items()
    ]
    standing.sort(key=lambda fix: (fix.time, fix.commit), reverse=True)
    return standing, not tracer.incomplete


def _with_their_commits(timeline: Timeline, fixes: np.ndarray) -> Iterator[tuple[str, str]]:
    """Each commit with its fix. A tracker may name a merge, and the innermost fix comes last."""
    commit_id = timeline.index.commit_id
    groups = [(timeline.history.graph.brought_in(fix), commit_id(fix)) for fix in fixes.tolist()]
    for commits, fix in sorted(groups, key=lambda group: (-len(group[0]), group[1])):
        for commit in commits:
            yield commit_id(commit), fix
