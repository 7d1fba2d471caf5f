"""The change deletes, skips or empties a test that a fix added, while the fixed code stays."""

from collections.abc import Iterator

from jitguard.findings.citations import cite, quoted
from jitguard.findings.dropped_tests import Additions, Dropped, dropped_tests, may_drop_tests
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import FixedFile, may_hold_tests
from jitguard.source.file_diff import EditedPassage
from jitguard.source.file_version import FileVersion, version_of
from jitguard.source.passages import share

_LARGEST_FIX = 600  # phrases; a larger one is new work, whatever its message says
_MOST_FIXES = 20  # whose code is looked for


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    by_fix: dict[FixRecord, list[Dropped]] = {}
    for fix, dropped in _dropped(inquiry):
        by_fix.setdefault(fix, []).append(dropped)
    newest = sorted(by_fix, key=lambda each: (-each.time, each.commit))[:_MOST_FIXES]
    for fix in (fix for fix in newest if _code_stays(fix, inquiry)):
        citation = cite(fix.commit, inquiry.reader.repository)
        if not citation.is_named_in(inquiry.change.message):
            first, *others = by_fix[fix]
            what = f"the test {quoted(first.test.name)}" if first.test else "the test file"
            if others:
                what += f" and {len(others)} more"
            message = f"{first.verb} {what} that {citation.short_id} added: {citation.title}"
            yield Finding(RULE.name, first.path, first.line, [fix.commit], message)


def _dropped(inquiry: Inquiry) -> Iterator[tuple[FixRecord, Dropped]]:
    precedents, additions = inquiry.precedents, None
    for number, diff in enumerate(precedents.diffs):
        if not (may_hold_tests(diff.file.path, diff.file.is_test) and may_drop_tests(diff.file)):
            continue
        if inquiry.budget.is_spent:
            inquiry.left_out.append(
                f"the tests of {diff.file.path} and later files: no time to read"
            )
            return
        fixes = [fix for fix in precedents.fixes_of(number) if fix.is_sure]
        additions = additions or Additions(inquiry.change.files)
        tests = list(dropped_tests(diff, additions)) if fixes else []
        retired = _retired_words(precedents.edits) if tests else set()
        tests = [dropped for dropped in tests if retired.isdisjoint(dropped.words)]
        for fix in fixes if tests else []:
            files = fix.files
            yield from ((fix, test) for test in tests if any(_added(f, test) for f in files))


def _retired_words(edits: list[EditedPassage]) -> set[int]:
    """The names that the product loses. A test of them goes with its feature."""
    edits = [e for e in edits if not any(e.diff.tests_in(hunk.deleted) for hunk in e.hunks)]
    taken_out = set[int]().union(*(edit.taken_out for edit in edits))
    return taken_out.difference(*(edit.after for edit in edits))


def _added(file: FixedFile, dropped: Dropped) -> bool:
    if dropped.test is None:
        return file.is_new and file.path == dropped.path
    return dropped.test.name in file.tests


def _code_stays(fix: FixRecord, inquiry: Inquiry) -> bool:
    """Whether most of what the fix wrote is in the product, and the change leaves it there."""
    written = standing = 0.0
    for file in fix.files:
        if gained := set[int]().union(*(passage.gained for passage in file.passages)):
            written += len(gained)
            standing += len(gained) * share(gained, _as_it_will_be(fix, file.path, inquiry).phrases)
    is_edited = any(
        overlap.fix is fix
        and overlap.share_of([m for m in overlap.matches if m.lost >= 0.5]) >= 0.3
        for overlap in inquiry.precedents.overlaps
    )
    return 0 < written <= _LARGEST_FIX and standing >= 0.6 * written and not is_edited


def _as_it_will_be(fix: FixRecord, path: str, inquiry: Inquiry) -> FileVersion:
    """A file that a fix touched, under whatever name it has by now."""
    history = inquiry.past.history
    [position] = history.positions([fix.commit]).tolist()
    path = history.lineage.later_name(path, position, inquiry.past.bounds)
    for diff in inquiry.precedents.diffs:
        if diff.file.old_path == path and diff.file.status != "A":
            return diff.new
    name = f"{inquiry.change.parent}:{path}"
    content = inquiry.reader.repository.blob(name) if name.isprintable() else None
    return version_of(path, content or b"")


RULE = Rule(
    "drops-test",
    _find,
    "The change drops a test that a fix added",
    "It deletes, skips or empties a test that came with a fix, and the fixed code is still there.",
    "Check that another test guards against the fix's defect. To show that this is meant, name "
    "the fix in the commit's message.",
    most_findings=3,
)
