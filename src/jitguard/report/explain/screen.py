"""One change in full, for a terminal."""

import textwrap
from collections.abc import Iterator
from typing import TextIO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from jitguard.assess.excerpts import CodeLine, Excerpt
from jitguard.assess.explanation import Explanation
from jitguard.assess.result import Assessment
from jitguard.assess.usual import Usual
from jitguard.report import phrases, terminal, tests
from jitguard.report.classes import class_lines
from jitguard.report.explain.code import readable
from jitguard.report.plain import abridged, visible
from jitguard.report.score import chances, table
from jitguard.report.score.findings import print_findings
from jitguard.report.terminal import text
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
    change, console = explanation.assessment, terminal.console(stream)
    print_findings([change], console)
    _print_stakes(change, console)
    sections = [_verdict(explanation)]
    if not change.is_merge:
        sections.append(_places(explanation, console))
    if (found := explanation.report.tests) and found.is_worth_showing:
        sections.append(_tests(found))
    if change.classes:
        sections.append(_classes(explanation, console))
    sections += _metrics(explanation), _people(explanation, console)
    for number, section in enumerate(sections):
        if number:
            console.print()
        for part in section:
            console.print(part)


def _print_stakes(change: Assessment, console: Console) -> None:
    for stake in change.at_stake:
        heading = Text.assemble(("at stake", table.STAKE_STYLE), "  ")
        console.print(heading + text(f"{stake.path}:{stake.line}", "cyan"), soft_wrap=True)
        message = textwrap.wrap(visible(stake.message), console.width - 2, break_on_hyphens=False)
        for line in (*message, *phrases.next_steps(stake)):  # a command stays whole, to be pasted
            console.print(text(f"  {line}"), soft_wrap=True)
    if change.at_stake:
        console.print()


def _verdict(explanation: Explanation) -> Iterator[RenderableType]:
    change = explanation.assessment
    heading = f"{phrases.title_of(change)}  {abridged(change.subject, _LONGEST_SUBJECT)}"
    yield text(heading.rstrip(), "bold")
    first, *others = map(text, chances.verdict_of(explanation.report, change))
    if change.is_scored:
        first.stylize(table.LEVEL_STYLES[change.level], 0, first.plain.index(":"))
    yield from (first, *others, *map(text, phrases.remarks(change)))


def _tests(found: TestsToRun) -> Iterator[RenderableType]:
    yield text(tests.HEADING, "bold")
    for test in found.tests:
        yield text(test.id, "cyan")
        yield Padding.indent(text(test.reason), 2)
    yield from (text(f"Note: {remark}.", "dim") for remark in tests.remarks(found))


def _classes(explanation: Explanation, console: Console) -> Iterator[RenderableType]:
    rows = explanation.assessment.classes or []
    yield text("Changed classes", "bold")
    yield from map(text, class_lines(rows, console.width, console.encoding, most=len(rows)))


def _places(explanation: Explanation, console: Console) -> Iterator[RenderableType]:
    change = explanation.assessment
    yield text("Where to look first", "bold")
    if not explanation.reads_hunks:
        model = explanation.report.model
        yield text(f"The model {model} has no hunks: it scores the change as a whole.")
        yield "For places and reasons, use --model default."
    elif not change.hunks:
        yield "Nowhere: no hunk that was read changes the product's logic."
    for place, excerpt in zip(change.places, explanation.excerpts, strict=True):
        yield ""
        yield _path(f"{place.path}:{place.line}", console)
        yield text(phrases.with_reasons(f"{percent(place.share)} of the risk", place))
        if excerpt:
            yield from _code(place.path, excerpt, console)
    if others := change.hunks[len(change.places) :]:
        share = percent(sum(hunk.share for hunk in others))
        yield ""
        yield text(f"Not shown: {counted(len(others), 'hunk')}, with {share} of the risk.", "dim")


def _path(path: str, console: Console) -> Text:
    return text(table.shortened(visible(path), console), "cyan")


def _code(path: str, excerpt: Excerpt, console: Console) -> Iterator[Text]:
    lines = [line for line in excerpt if isinstance(line, CodeLine)]
    plain = [readable(line).rstrip() for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in plain if line), default=0)
    code = "".join(f"{line[indent:]}\n" for line in plain)
    syntax = Syntax(code, Syntax.guess_lexer(path), theme="ansi_dark")
    coloured = iter(syntax.highlight(code).split(allow_blank=True))
    digits = max(len(str(line.number)) for line in lines)
    for line in excerpt:
        if isinstance(line, CodeLine):
            number, body = str(line.number), next(coloured)
        else:
            number, body = "", text(f"... {counted(line.lines, 'line')} not shown", "dim")
        margin = f"  {number:>{digits}} {line.sign} "
        for row in body.wrap(console, console.width - len(margin), overflow="fold"):
            joined = text("").append(margin, _SIGN_STYLES[line.sign]) + row
            joined.rstrip()
            yield joined
            margin = " " * len(margin)


def _metrics(explanation: Explanation) -> Iterator[RenderableType]:
    grid = Table(box=None, pad_edge=False)
    grid.add_column("Metric", overflow="fold")
    grid.add_column(overflow="fold")
    for heading in ("This change", "Usual", ""):
        grid.add_column(heading, justify="right", overflow="fold")
    for name, value in explanation.assessment.metrics._asdict().items():
        usual = explanation.usual.get(name)
        stands_out = usual is not None and usual.high is not None and value > usual.high
        grid.add_row(
            phrases.metric_name(name),
            _MEANINGS[name],
            phrases.metric_value(name, value),
            _usual_value(name, usual),
            "*" if stands_out else "",
            style="bold" if stands_out else "",
        )
    yield grid
    if explanation.usual:
        commits = counted(explanation.usual_among, "commit")
        yield text(
            f"Usual: the median of the last {commits} here. *: above nine in ten of them.", "dim"
        )
    else:
        yield text("There are no commits yet to take usual values from.", "dim")


def _usual_value(name: str, usual: Usual | None) -> str:
    if usual is None:
        return "?"
    return f"{usual.middle:.0%} yes" if name == "fix" else phrases.metric_value(name, usual.middle)


def _people(explanation: Explanation, console: Console) -> Iterator[RenderableType]:
    yield text("Who knows these files", "bold")
    for file in explanation.familiar:
        yield _path(file.path, console)
        yield text(f"  {', '.join(file.people) or 'nobody else has changed it'}")
    if not explanation.familiar:
        yield "Nobody yet: no earlier commit changed them."
    if explanation.other_files:
        yield text(f"Not shown: {counted(explanation.other_files, 'other file')}.", "dim")
    if any(file.people for file in explanation.familiar):
        yield text("The last few others to work on each, in alphabetical order.", "dim")
