"""The change takes away a test or an assertion that came with a fix.

It is no finding if the feature goes too: the fixed code, or a definition that the test names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from jitguard.findings.citations import cite, quoted
from jitguard.findings.definitions import GoneDefinition, gone_definitions
from jitguard.findings.dropped_tests import Dropped, Losses, Takers, may_drop_tests
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.git.process import encode
from jitguard.history.fix import FixRecord
from jitguard.history.fix_code import checksums_of, may_hold_tests
from jitguard.history.respellings import spellings
from jitguard.source.file_diff import FileDiff, diff_of
from jitguard.source.file_version import FileVersion, version_of
from jitguard.source.passages import share

_STANDING = 0.6  # of a fix's phrases


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    by_fix: dict[FixRecord, list[tuple[str, Dropped]]] = defaultdict(list)
    for fix, path, dropped in dropped_of_fixes(inquiry):
        by_fix[fix].append((path, dropped))
    for fix in sorted(by_fix, key=lambda each: (-each.time, each.commit)):
        if inquiry.budget.is_spent:
            inquiry.left_out.append("whether the code of dropped tests stays: no time to read")
            return
        citation = cite(fix.commit, inquiry.reader.repository)
        if not citation.is_named_in(inquiry.change.message) and _code_stays(fix, inquiry):
            path, first = by_fix[fix][0]
            what = f"the test {quoted(first.test.name)}" if first.test else "the test file"
            if others := len({(path, each.test) for path, each in by_fix[fix]}) - 1:
                what += f" and {others} more"
            origin = (
                f", which {citation.short_id} wrote"
                if first.part
                else f" that {citation.short_id} added"
            )
            message = f"{first.verb} {what}{origin}: {citation.title}"
            yield Finding(RULE.name, path, first.line, [fix.commit], message)


def dropped_of_fixes(inquiry: Inquiry) -> Iterator[tuple[FixRecord, str, Dropped]]:
    diffs = inquiry.precedents.diffs
    takers = Takers([diff for diff in diffs if may_hold_tests(diff.file.path, diff.file.is_test)])
    retired = cache(lambda: _retired(diffs))
    for number, file in enumerate(inquiry.precedents.files):
        diff = diff_of(file)
        if not (may_hold_tests(file.old_path, file.is_test) and may_drop_tests(diff)):
            continue
        if inquiry.budget.is_spent:
            inquiry.left_out.append(f"the tests of {file.path} and later files: no time to read")
            return
        fixes = [f for f in inquiry.precedents.fixes_of(number) if f.is_sure or f.adds_guard]
        losses = list(Losses(diff, takers)) if fixes else []
        for fix, dropped in _with_origins(losses, fixes, diff):
            words = set(re.findall(rb"\w+", b" ".join(dropped.code)))
            if not any(_may_mean(diff, gone) for word in words for gone in retired()[word]):
                yield fix, file.path, dropped


def _with_origins(
    losses: list[Dropped], fixes: list[FixRecord], diff: FileDiff
) -> Iterator[tuple[FixRecord, Dropped]]:
    """Each loss with the fix that wrote it. Other tests may have the same name or line."""
    writers: dict[str | int, dict[FixRecord, None]] = defaultdict(dict)  # by test, path and line
    for fix in fixes if losses else []:
        for file in fix.files:
            keys: list[str | int] = [*file.tests, *file.test_lines]
            for key in [*keys, file.path] if file.is_new else keys:
                writers[key][fix] = None
    names = Counter(test.name for test in diff.old_outline.tests) if losses else Counter()
    for dropped in losses:
        test = dropped.test
        name = test.name if test else diff.file.old_path
        lines = diff.old.lines[dropped.part.first - 1 : dropped.part.first] if dropped.part else []
        keys = [*checksums_of(lines)] if dropped.part else [name]
        is_unclear = test and (dropped.part or names[name] > 1)
        for fix in (fix for key in keys for fix in writers[key] if fix.is_sure or not dropped.code):
            if not (test and is_unclear) or any(each.names == test.names for each in fix.tests):
                yield fix, dropped


def _retired(diffs: list[FileDiff]) -> dict[bytes, list[GoneDefinition]]:
    """By name, the definitions that the product loses, and that do not just move."""
    retired = defaultdict(list)
    for gone in (each for diff in diffs for each in gone_definitions(diff)):
        if not any(gone.is_defined_in(diff.new) for diff in diffs):
            retired[gone.name].append(gone)
    return retired


def _may_mean(tests: FileDiff, gone: GoneDefinition) -> bool:
    """A short name could be anything's, unless the tests lie beside its file or name it."""
    home = PurePosixPath(gone.home)
    is_beside = home.parent == PurePosixPath(tests.file.path).parent
    return gone.is_telling or is_beside or (gone.owner or encode(home.stem)) in tests.old.content


def _code_stays(fix: FixRecord, inquiry: Inquiry) -> bool:
    """Code stays if it stands or moves, or if its function is there, however rewritten."""
    if fix.respellings:
        versions = (_as_it_will_be(fix, file.path, inquiry) for file in fix.files)
        spelled = {each for version in versions for each in spellings(version.lines)}
        return any(wrote <= spelled for wrote, _, _ in fix.respellings)
    standing = set[int]().union(*(edit.gained for edit in inquiry.precedents.edits))
    for file in (file for file in fix.files if file.passages):
        version = _as_it_will_be(fix, file.path, inquiry)
        if any(map(version.outline.named, fix.functions.get(file.path, []))):
            standing.update(*(passage.gained for passage in file.passages))
        standing.update(version.phrases)
    return share(set(fix.gained), standing) >= _STANDING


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
    "It deletes, skips or weakens a test that came with a fix, and the fixed code is still there.",
    "Check that another test guards against the fix's defect. To show that this is meant, name "
    "the fix in the commit's message.",
)
