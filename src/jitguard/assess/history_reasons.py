"""What the repository remembers of the code that a hunk changes. The diff shows none of it."""

from collections.abc import Collection, Iterator
from itertools import islice

from jitguard.findings.citations import cite, quoted
from jitguard.findings.companions import absent_companions
from jitguard.findings.finding import Inquiry
from jitguard.git.change import Hunk
from jitguard.git.dates import YEAR
from jitguard.history.fix import FixRecord
from jitguard.source.kinds import Kind, kind_of
from jitguard.source.outline import Symbol
from jitguard.source.passages import phrases_in, tokens_of
from jitguard.stakes.footprints import ground_of

_LONGEST_SUBJECT = 60
_TIMES = {1: "once", 2: "twice"}
_MOST_TESTS = 2


def history_reasons(
    inquiry: Inquiry, file_number: int, hunk: Hunk, told: Collection[str]
) -> Iterator[str]:
    """`told` are the commits that findings and stakes already name."""
    function, fixes = _fixed_function(inquiry, file_number, hunk)
    if function and any(fix.commit not in told for fix in fixes):
        times = _TIMES.get(len(fixes), f"{len(fixes)} times")
        last = f", {'last by' if fixes[1:] else 'by'} {_named(inquiry, fixes[0])}"
        last = "" if fixes[0].commit in told else last
        yield f"`{function.qualified_name}` was fixed {times} in the past year{last}"
    companions = absent_companions(inquiry, file_number, fewest_commits=5, least_share=0.4)
    tests = (each.path for each in companions if _is_test(inquiry, each.path))
    if paths := list(islice(tests, _MOST_TESTS)):
        yield f"tests that usually change with this: {', '.join(paths)}"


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
    lines = range(function.start, function.end + 1)
    inside = phrases_in(tokens_of(diff.old.part(slice(function.start - 1, function.end))))
    near = (fix for fix in fixes if not inside.keys().isdisjoint(fix.gained))
    own = [fix for fix in near if ground_of(diff.old).holds(fix.files, lines)]
    return function, sorted(own, key=lambda fix: (fix.time, fix.commit), reverse=True)


def _is_test(inquiry: Inquiry, path: str) -> bool:
    return kind_of(path, inquiry.reader.settings.calls_test(path)) is Kind.TEST


def _named(inquiry: Inquiry, fix: FixRecord) -> str:
    citation = cite(fix.commit, inquiry.reader.repository)
    return f"{citation.short_id} {quoted(citation.subject, _LONGEST_SUBJECT)}"
