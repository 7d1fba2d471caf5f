"""One change in full, for a terminal and as JSON."""

from collections.abc import Iterator
from typing import TextIO

from rich.console import Console, RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from jitguard.assess.excerpts import CodeLine, Excerpt
from jitguard.assess.explanation import Explanation
from jitguard.assess.result import Report
from jitguard.assess.usual import Usual
from jitguard.report import chances, phrases, table, terminal
from jitguard.report.document import change_as_json, report_header
from jitguard.report.findings import print_findings
from jitguard.report.plain import visible, write_json
from jitguard.report.terminal import text
from jitguard.wording import counted, percent

MEANINGS = {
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
_LONGEST_SUBJECT = 140


def write_explanation_json(report: Report, explanation: Explanation | None, stream: TextIO) -> None:
    """What `score` prints for the change, and more."""
    changes = [_as_json(explanation)] if explanation else []
    skipped = [skip._asdict() for skip in report.skipped]
    write_json({**report_header(report), "changes": changes, "skipped": skipped}, stream)


def _as_json(explanation: Explanation) -> dict[str, object]:
    hunks = [hunk._asdict() for hunk in explanation.assessment.hunks]
    for hunk, excerpt in zip(hunks, explanation.excerpts, strict=False):
        hunk["code"] = [line._asdict() for line in excerpt]
    return change_as_json(explanation.assessment) | {
        "hunks": hunks,
        "usual": {name: usual._asdict() for name, usual in explanation.usual.items()},
        "usual_among": explanation.usual_among,
        "history": {
            path: [each._asdict() for each in commits]
            for path, commits in explanation.history.items()
        },
        "familiar": [file._asdict() for file in explanation.familiar],
    }


def write_explanation(explanation: Explanation, stream: TextIO) -> None:
    report, console = explanation.report, terminal.console(stream)
    print_findings(report.changes, console)
    sections = (
        _verdict(report, explanation),
        *([] if explanation.assessment.is_merge else [_places(report, explanation, console)]),
        *([_classes(explanation, console)] if explanation.assessment.classes else []),
        _metrics(explanation),
        _people(explanation, console),
    )
    for number, section in enumerate(sections):
        if number:
            console.print()
        for part in section:
            console.print(part)


def _verdict(report: Report, explanation: Explanation) -> Iterator[RenderableType]:
    change = explanation.assessment
    subject = change.subject
    if len(subject) > _LONGEST_SUBJECT:  # a branch has all its commits' subjects in a row
        subject = f"{subject[:_LONGEST_SUBJECT]}..."
    yield text(f"{phrases.title_of(change)}  {subject}", "bold")
    first, *others = map(text, chances.verdict_of(report, change))
    if change.is_scored:
        first.stylize(table.LEVEL_STYLES[change.level], 0, first.plain.index(":"))
    yield from (first, *others, *map(text, phrases.remarks(change)))


def _classes(explanation: Explanation, console: Console) -> Iterator[RenderableType]:
    from jitguard.report.classes import class_lines

    rows = explanation.assessment.classes or []
    yield text("Changed classes", "bold")
    yield from map(text, class_lines(rows, console.width, console.encoding, most=len(rows)))


def _places(report: Report, explanation: Explanation, console: Console) -> Iterator[RenderableType]:
    change = explanation.assessment
    yield text("Where to look first", "bold")
    if not explanation.reads_hunks:
        yield text(f"The model {report.model} has no hunks: it scores the change as a whole.")
        yield "For places and reasons, use --model default."
    elif not change.hunks:
        yield "Nowhere: no hunk that was read changes the product's logic."
    for place, excerpt in zip(change.places, explanation.excerpts, strict=True):
        yield ""
        yield _path(f"{place.path}:{place.line}", console)
        yield text(f"{percent(place.share)} of the risk: {'; '.join(place.reasons)}")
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
    plain = [visible(line.text.expandtabs(4)).rstrip() for line in lines]
    plain = [f"{each} ..." if line.cut else each for each, line in zip(plain, lines, strict=True)]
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
            name.capitalize() if name == "entropy" else name.upper(),
            MEANINGS[name],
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
    known = [file for file in explanation.familiar if file.people]
    for file in explanation.familiar:
        yield _path(file.path, console)
        yield text(f"  {', '.join(file.people) or 'nobody else has changed it'}")
    if not explanation.familiar:
        yield "Nobody yet: no earlier commit changed them."
    if explanation.other_files:
        yield text(f"Not shown: {counted(explanation.other_files, 'other file')}.", "dim")
    if known:
        yield text("The last few others to work on each, in alphabetical order.", "dim")
