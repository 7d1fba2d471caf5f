"""The tests to run, in each format."""

from collections.abc import Iterator
from typing import TextIO

from jitguard.report import markdown
from jitguard.report.markdown import code
from jitguard.report.plain import as_json, note_after_results, visible, write_json
from jitguard.testing.result import TestsToRun

HEADING = "Tests to run first"
_MOST_UNREACHED = 5
_LONGEST_COMMAND = 2000


def write(found: TestsToRun, output: str, stream: TextIO) -> None:
    """Only what a program can take goes to the stream."""
    notes = remarks(found)
    if output == "json":
        write_json({"schema": 1, **as_json(found)}, stream)
    elif output == "command":
        stream.writelines(f"{command}\n" for command in found.commands)
        if unknown := [test.path for test in found.tests if not test.runner]:
            notes.append(f"there is no command for {', '.join(dict.fromkeys(unknown))}")
    else:
        stream.writelines(f"{visible(test.id)}\n" for test in found.tests)
    note_after_results(notes)


def as_markdown(found: TestsToRun | None, heading: str) -> Iterator[str]:
    if found and found.is_worth_showing:
        yield heading
        if found.tests:
            yield markdown.bullets(f"{code(test.id)}: {code(test.reason)}" for test in found.tests)
        if short := [command for command in found.commands if len(command) <= _LONGEST_COMMAND]:
            yield markdown.code_block(short, "sh")
        yield from markdown.notes(remarks(found))


def remarks(found: TestsToRun) -> list[str]:
    lines = [
        f"no test seems to reach {each.function} ({each.path}:{each.line})"
        for each in found.unreached[:_MOST_UNREACHED]
    ]
    if more := len(found.unreached[_MOST_UNREACHED:]):
        lines.append(f"nor {more} more, which `jitguard tests --format json` lists")
    return [*lines, *found.notes]
