"""The change touches a path that the setting `watch` names."""

from collections.abc import Iterator

from jitguard.findings.finding import Finding, Inquiry, Rule

_ACTIONS = {"A": "adds", "D": "deletes", "R": "renames"}


def _find(inquiry: Inquiry) -> Iterator[Finding]:
    change, settings = inquiry.change, inquiry.reader.settings
    watched = [
        file
        for file in (*change.files, *change.ignored)
        if settings.watches(file.path) or settings.watches(file.old_path)
    ]
    for file in watched:
        message = f"{_ACTIONS.get(file.status, 'changes')} a watched file"
        line = file.line_in_file(file.hunks[0].start) if file.hunks else 1
        yield Finding(RULE.name, file.path, max(1, line), [], message)


RULE = Rule(
    "watched-path",
    _find,
    "The change touches a watched path",
    "The setting `watch` in .jitguard.toml names this path as one that always deserves a look.",
    "Review this file with care, or ask whoever put it on the list.",
    reads_lines=False,
    reads_history=False,
)
