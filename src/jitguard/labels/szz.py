"""SZZ: from each fix to the commits and lines that introduced what it changed."""

from collections.abc import Iterable
from dataclasses import replace

from jitguard.budget import Track, silent
from jitguard.git.repository import Repository
from jitguard.labels.culprits import culprits_of
from jitguard.labels.log import Log
from jitguard.labels.ranking import believed, rank
from jitguard.labels.result import Candidate, TracedFix
from jitguard.labels.tracing import Tracer
from jitguard.settings import Settings

_OVERRULED = 0.1  # what is left of a candidate's weight when the message names another


def label(
    repository: Repository,
    settings: Settings,
    fixes: Iterable[str],
    *,
    use_messages: bool = True,
    by_file: bool = False,
    track: Track = silent,
) -> list[TracedFix]:
    """One answer for each fix (a full id), newest first.

    `use_messages` lets a culprit that a fix's message names overrule the search. `by_file` reads
    only the history of the fixes' files, which gives the same answers sooner when they are few.
    """
    wanted = set(fixes)
    history = Log(repository, sorted(wanted))
    tracer = Tracer(repository, settings, history, by_file)
    traces = tracer.trace_fixes(wanted, track)
    answers = []
    for fix in (commit for commit in history if commit.id in wanted):
        candidates = rank(fix.id, traces[fix.id], history)
        if use_messages and fix.id in tracer.changed_source:
            candidates = _with_named(candidates, culprits_of(fix, history), history)
        complete = fix.id not in tracer.incomplete
        answers.append(
            TracedFix(fix.id, fix.time, fix.subject, believed(candidates), candidates, complete)
        )
    return answers


def _with_named(candidates: list[Candidate], named: list[str], history: Log) -> list[Candidate]:
    if not named:
        return candidates
    found = {candidate.commit: candidate for candidate in candidates}
    blamed = [found.pop(name, Candidate(name, 0, [], history[name].subject)) for name in named]
    return [replace(each, weight=1.0, named=True) for each in blamed] + [
        replace(each, weight=each.weight * _OVERRULED) for each in found.values()
    ]
