"""What the repository remembers of the code that a hunk changes. The diff shows none of it."""

from collections.abc import Collection, Iterator
from itertools import islice

from jitguard.findings.citations import cite, quoted
from jitguard.findings.companions import absent_companions
from jitguard.findings.finding import Inquiry
from jitguard.git.change import Hunk, subject_of
from jitguard.git.dates import YEAR
from jitguard.history.fix import FixRecord
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.outline import Symbol
from jitguard.source.passages import Passage, phrases_in, share, tokens_of

_LONGEST_SUBJECT = 60
_TIMES = {1: "once", 2: "twice"}
_MOST_TESTS = 2


def history_reasons(
    inquiry: Inquiry, file_number: int, hunk: Hunk, cited: Collection[str]
) -> Iterator[str]:
    """`cited` are the commits that findings already name."""
    rewritten = _rewritten_fix(inquiry, hunk)
    if rewritten and rewritten.commit in cited:
        rewritten = None
    function, fixes = _fixed_function(inquiry, file_number, hunk)
    if function and fixes:
        times = _TIMES.get(len(fixes), f"{len(fixes)} times")
        last = f"{'last by' if fixes[1:] else 'by'} {_named(inquiry, fixes[0])}"
        yield f"`{function.qualified_name}` was fixed {times} in the past year, {last}"
    if rewritten:
        action = "rewrites" if hunk.added else "removes"
        origin = "that fix" if rewritten in fixes[:1] else f"the fix {_named(inquiry, rewritten)}"
        yield f"{action} a line from {origin}"
    companions = absent_companions(inquiry, file_number, fewest_commits=5, least_share=0.4)
    tests = (each.path for each in companions if _is_test(inquiry, each.path))
    if paths := list(islice(tests, _MOST_TESTS)):
        yield f"tests that usually change with this: {', '.join(paths)}"


def _rewritten_fix(inquiry: Inquiry, hunk: Hunk) -> FixRecord | None:
    """The newest one that wrote code which this hunk takes away."""
    for overlap in inquiry.precedents.overlaps if hunk.deleted else ():
        for match in overlap.matches:
            if overlap.fix.is_sure and match.in_place >= 0.5 and hunk in match.edit.hunks:
                deleted = phrases_in(match.edit.diff.tokens(hunk.deleted))
                if len((match.fix.gained & match.edit.lost).intersection(deleted)) >= 2:
                    return overlap.fix
    return None


def _fixed_function(
    inquiry: Inquiry, file_number: int, hunk: Hunk
) -> tuple[Symbol | None, list[FixRecord]]:
    """The function around the hunk, and the past year's fixes that stand in it, newest first."""
    diff, since = inquiry.precedents.diffs[file_number], inquiry.change.time - YEAR
    fixes = inquiry.precedents.fixes_of(file_number)
    if not (fixes := [fix for fix in fixes if fix.time > since and fix.is_sure]):
        return None, []
    function = diff.old_outline.function_at(hunk.old_start)
    if function is None or (not hunk.deleted and hunk.old_start == function.end):
        return None, []
    inside = phrases_in(tokens_of(diff.old.part(slice(function.start - 1, function.end))))

    def stands_here(passage: Passage) -> bool:
        if share(passage.gained, inside) < 0.6:
            return False
        # Look-alike functions share most phrases, so only those that stand nowhere else tell.
        common = inside.keys() & passage.phrases_after.keys()
        return sum(inside[phrase] == diff.old.phrases[phrase] for phrase in common) >= 3

    own = [
        fix
        for fix in fixes
        if not inside.keys().isdisjoint(fix.gained)
        and any(stands_here(passage) for file in fix.files for passage in file.passages)
    ]
    return function, sorted(own, key=lambda fix: (fix.time, fix.commit), reverse=True)


def _is_test(inquiry: Inquiry, path: str) -> bool:
    return kind_of(path, inquiry.reader.settings.calls_test(path)) is Kind.TEST


def _named(inquiry: Inquiry, fix: FixRecord) -> str:
    citation = cite(fix.commit, inquiry.reader.repository)
    return f"{citation.short_id} {quoted(subject_of(citation.message), _LONGEST_SUBJECT)}"
