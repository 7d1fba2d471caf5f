"""One change in full, for a terminal."""

from collections.abc import Iterator
from typing import TextIO

from jitguard.assess.excerpts import CodeLine, Excerpt
from jitguard.assess.explanation import Explanation
from jitguard.assess.usual import Usual
from jitguard.classes.result import ClassRisk
from jitguard.report import drawing, phrases, tests
from jitguard.report.classes import class_lines
from jitguard.report.plain import abridged
from jitguard.report.score import chances
from jitguard.report.score.screen import finding_lines, stake_lines, style_of
from jitguard.report.terminal import Screen, apart
from jitguard.testing.result import TestsToRun
from jitguard.wording import counted, percent

_MEANINGS = {
    "ns": "top-level folders changed",
    "nd": "folders changed",
    "nf": "files changed",
    "entropy": "spread over the files, in bits",
    "la": "lines added",
    "ld": "lines deleted",
    "lt": "lines in these files before",
    "fix": "the message says it is a fix",
    "ndev": "people who changed these files",
    "age": "mean days since they changed",
    "nuc": "earlier commits to these files",
    "exp": "the author's earlier commits",
    "rexp": "the same, recent ones weighing more",
    "sexp": "those in these top-level folders",
}
_SIGN_STYLES = {"+": "green", "-": "red", " ": "dim"}
_LONGEST_SUBJECT = 140  # a branch has all its commits' subjects in a row


def write_explanation(explanation: Explanation, stream: TextIO) -> None:
    change, screen = explanation.assessment, Screen(stream)
    lines = apart(
        finding_lines(screen, change.commit, change.findings),
        stake_lines(screen, change.at_stake, indent=0),
        _verdict(screen, explanation),
        [] if change.is_merge else _places(screen, explanation),
        _tests(screen, explanation.report.tests),
        _classes(screen, change.classes),
        _metrics(screen, explanation),
        _people(screen, explanation),
    )
    screen.show(lines)


def _verdict(screen: Screen, explanation: Explanation) -> Iterator[str]:
    change = explanation.assessment
    heading = f"{phrases.title_of(change)}  {abridged(change.subject, _LONGEST_SUBJECT)}"
    yield from screen.wrapped(heading, "bold")
    first, *others = chances.verdict_of(explanation.report, change)
    yield from screen.wrapped(first, style_of(change) if change.is_scored else "")
    for sentence in *others, *phrases.remarks(change):
        yield from screen.wrapped(sentence)


def _tests(screen: Screen, found: TestsToRun | None) -> Iterator[str]:
    if found and found.is_worth_showing:
        yield screen.paint(tests.HEADING, "bold")
        for test in found.tests:
            yield screen.paint(test.id, "cyan")
            yield from screen.wrapped(test.reason, indent=2)
        for remark in tests.remarks(found):
            yield from screen.wrapped(f"Note: {remark}.", "dim")


def _classes(screen: Screen, rows: list[ClassRisk] | None) -> Iterator[str]:
    if rows:
        yield screen.paint("Changed classes", "bold")
        yield from class_lines(screen, rows, most=None)


def _places(screen: Screen, explanation: Explanation) -> Iterator[str]:
    change, model = explanation.assessment, explanation.report.model
    yield screen.paint("Where to look first", "bold")
    if not explanation.reads_hunks:
        yield from screen.wrapped(
            f"The model {model} has no hunks: it scores the change as a whole."
        )
        yield "For places and reasons, use --model default."
    elif not change.hunks:
        yield "Nowhere: no hunk that was read changes the product's logic."
    for place, excerpt in zip(change.places, explanation.excerpts, strict=True):
        yield from ("", screen.shortened(phrases.place_of(place)))
        yield from screen.wrapped(
            phrases.with_reasons(f"{percent(place.share)} of the risk", place)
        )
        if excerpt:
            yield from _code(screen, place.path, excerpt)
    if others := change.hunks[len(change.places) :]:
        share = percent(sum(hunk.share for hunk in others))
        rest = f"Not shown: {counted(len(others), 'hunk')}, with {share} of the risk."
        yield from ("", *screen.wrapped(rest, "dim"))


def _code(screen: Screen, path: str, excerpt: Excerpt) -> Iterator[str]:
    lines = [line for line in excerpt if isinstance(line, CodeLine)]
    plain = [phrases.readable(line).rstrip() for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in plain if line), default=0)
    margin = 2 + max(len(str(line.number)) for line in lines) + len(" + ")
    drawn = iter(
        drawing.code(screen, [line[indent:] for line in plain], path, screen.width - margin)
    )
    for line in excerpt:
        if isinstance(line, CodeLine):
            number, (first, *others) = str(line.number), next(drawn)
        else:
            number, others = "", []
            first = screen.paint(f"... {counted(line.lines, 'line')} not shown", "dim")
        sign = screen.paint(f"{number} {line.sign}".rjust(margin - 1), _SIGN_STYLES[line.sign])
        yield from (f"{sign} {first}", *(" " * margin + row for row in others))


def _metrics(screen: Screen, explanation: Explanation) -> Iterator[str]:
    rows = []
    for name, value in explanation.assessment.metrics._asdict().items():
        usual = explanation.usual.get(name)
        mark = "*" if usual and usual.high is not None and value > usual.high else ""
        values = phrases.metric_value(name, value), _usual_value(name, usual)
        cells = phrases.metric_name(name), _MEANINGS[name], *values, mark
        rows.append([screen.paint(cell, "bold" if mark else "") for cell in cells])
    yield from drawing.table(screen, ("Metric", "", "This change", "Usual", ""), rows, names=2)
    legend = "There are no commits yet to take usual values from."
    if explanation.usual:
        commits = counted(explanation.usual_among, "commit")
        legend = f"Usual: the median of the last {commits} here. *: above nine in ten of them."
    yield from screen.wrapped(legend, "dim")


def _usual_value(name: str, usual: Usual | None) -> str:
    if usual is None:
        return "?"
    return f"{usual.middle:.0%} yes" if name == "fix" else phrases.metric_value(name, usual.middle)


def _people(screen: Screen, explanation: Explanation) -> Iterator[str]:
    yield screen.paint("Who knows these files", "bold")
    for file in explanation.familiar:
        yield screen.shortened(file.path)
        people = [f"{name}," for name in file.people[:-1]] + file.people[-1:]
        yield from screen.listed(people or ["nobody else has changed it"], between=" ")
    if not explanation.familiar:
        yield "Nobody yet: no earlier commit changed them."
    if explanation.other_files:
        yield screen.paint(f"Not shown: {counted(explanation.other_files, 'other file')}.", "dim")
    if any(file.people for file in explanation.familiar):
        yield from screen.wrapped(
            "The last few others to work on each, in alphabetical order.", "dim"
        )
