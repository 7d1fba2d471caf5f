"""A file that nearly always changes with one of these, and did not."""

from collections.abc import Iterator

from jitguard.findings.companions import absent_companions
from jitguard.findings.finding import Finding, Inquiry, Rule
from jitguard.source.file_diff import diff_of
from jitguard.source.kinds import kind_of

_FEWEST = 10  # commits
_LEAST_SHARE = 0.9


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    for number, file in enumerate(inquiry.change.files):
        path = file.path
        if not file.patch or file.status == "D" or not kind_of(path, file.is_test).is_product:
            continue
        for partner, together, commits in absent_companions(inquiry, number, _FEWEST, _LEAST_SHARE):
            message = (
                f"{partner} changed with {path} in {together} of its last {commits} commits, "
                "and is not in this one"
            )
            details: dict[str, str | int] = {"path": partner, "changed_with": path}
            details |= {"together": together, "commits": commits}
            edits = [edit for edit in diff_of(file).edits if edit.is_logic]
            if edits:
                line = max(1, file.line_in_file(edits[0].hunk.start))
                yield Finding(RULE.name, path, line, [], message, details)
                break


RULE = Rule(
    "missing-partner",
    _find,
    "A file that usually changes with this one did not",
    "Nearly every recent commit to this file also changed another file, and this one does not.",
    "Check whether the other file needs a matching change.",
    is_default=False,  # a frequent guess that later history does not bear out
)
