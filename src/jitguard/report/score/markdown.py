"""A report as Markdown, for a pull request's comment or a job summary."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.findings.finding import Finding
from jitguard.report import markdown, phrases, tests
from jitguard.report.markdown import code, prose
from jitguard.report.score import chances
from jitguard.settings import LEVELS
from jitguard.stakes.stake import Stake
from jitguard.wording import counted, percent

MOST_ROWS = 100
MOST_CLASSES = 3  # of one change
SIZE_LIMIT = 60_000  # bytes of rows and details; a GitHub comment holds 65,536 characters
_LONGEST_COMMAND = 2000
_UNSCORED = {"unread": "not assessed", "no logic": "no logic to score", "merge": "a merge"}


class _Entry(NamedTuple):
    position: int  # in the report
    cells: tuple[str, ...]
    details: str


def write_markdown(report: Report, stream: TextIO, with_metrics: bool = False) -> None:
    levels: Counter[str] = Counter()
    findings: list[str] = []
    stakes: list[str] = []

    def tallied() -> Iterator[tuple[int, Assessment]]:
        for position, change in enumerate(report.changes):
            levels[phrases.level_of(change)] += 1
            findings.extend(
                _item(each.rule, each, change) for each in phrases.said_once(change.findings)
            )
            stakes.extend(_stake(stake, change) for stake in change.at_stake)
            yield position, change

    riskiest = heapq.nlargest(MOST_ROWS, tallied(), lambda pair: pair[1].probability)
    first_blocks = _fitting(findings, "finding", SIZE_LIMIT // 2)
    first_blocks += _fitting(stakes, "stake", SIZE_LIMIT // 4)
    to_run = list(tests.as_markdown(report.tests, f"**{tests.HEADING}**"))
    entries, room = [], SIZE_LIMIT - len("".join(first_blocks + to_run).encode())
    for position, change in riskiest:
        entry = _Entry(position, _cells(report, change), _details(change, with_metrics))
        room -= len(f"{markdown.row(entry.cells)}\n{entry.details}\n\n".encode())
        if room < 0:
            break
        entries.append(entry)
    entries.sort()

    found = f"{counted(len(findings), 'finding')}; " if findings else ""
    found += f"{counted(len(stakes), 'fix', 'fixes')} at stake; " if stakes else ""
    verdict = _verdict(levels)
    if levels.total() == 1 and phrases.is_low_but_flagged(only := riskiest[0][1]):
        verdict = f"risk rank {only.percentile} of 100"
    blocks = [f"### jitguard: {found}{verdict}", *first_blocks]
    if entries:
        figures = "Rank", chances.heading(report), "Lines"
        headings = "Change", "Level", *figures, "Subject"
        blocks.append(markdown.table(headings, figures, (entry.cells for entry in entries)))
        blocks += [entry.details for entry in entries if entry.details]
    if unshown := levels.total() - len(entries):
        blocks.append(
            f"Left out {counted(unshown, 'change')} to fit a comment: these are the "
            f"{len(entries)} riskiest. `--format json` has them all."
        )
    blocks += [*to_run, *markdown.notes(phrases.caveats(report))]
    markdown.write_blocks(blocks, stream)


def _item(label: str, item: Finding | Stake, change: Assessment) -> str:
    origin = f" in {phrases.name_of(change.commit)}" if change.commit else ""
    return f"- **{label}** at {code(phrases.place_of(item))}{origin}: {prose(item.message)}"


def _stake(stake: Stake, change: Assessment) -> str:
    steps = (step.partition(" ") for step in phrases.next_steps(stake))
    below = "".join(f"\n  - {label} {code(rest, _LONGEST_COMMAND)}" for label, _, rest in steps)
    return _item("At stake", stake, change) + below


def _fitting(items: list[str], noun: str, room: int) -> list[str]:
    """As many as fit in `room` bytes."""
    sizes = accumulate(len(item.encode()) + 1 for item in items)
    fitting = sum(size <= room for size in sizes)
    blocks = ["\n".join(items[:fitting])] if fitting else []
    if rest := len(items) - fitting:
        blocks.append(f"Left out {counted(rest, noun)}: `--format json` has them all.")
    return blocks


def _verdict(levels: Counter[str]) -> str:
    if not levels:
        return "nothing was scored"
    if levels.total() == 1:
        [level] = levels
        return _UNSCORED.get(level, f"{level} risk")
    ordered = [level for level in (*reversed(LEVELS), *_UNSCORED) if levels[level]]
    return ", ".join(f"{levels[level]:,} {level}" for level in ordered)


def _cells(report: Report, change: Assessment) -> tuple[str, ...]:
    return (
        phrases.title_of(change),
        f"**{change.level}**" if change.reaches("elevated") else phrases.level_of(change),
        *(figure.replace(" ", "&nbsp;") for figure in chances.figures_of(report, change)),
        markdown.subject_in_cell(change.subject),
    )


def _details(change: Assessment, with_metrics: bool) -> str:
    items = [
        code(phrases.place_of(place))
        + (f": {'; '.join(map(prose, place.reasons))}" if place.reasons else "")
        for place in change.places
    ]
    items += map(prose, phrases.remarks(change))
    if change.unusual:
        items.append(" ".join(phrases.unusual_phrases(change)))
    classes = change.classes or []
    for risk in classes[:MOST_CLASSES]:
        chance = "" if risk.probability is None else f"{percent(risk.probability)}; "
        items.append(f"Class {code(risk.name)}: {chance}{risk.summary}")
    if others := len(classes[MOST_CLASSES:]):
        items.append(counted(others, "more class", "more classes"))
    if with_metrics:
        items.append(", ".join(phrases.metric_phrases(change.metrics)))
    if not items:
        return ""
    level = "" if phrases.is_low_but_flagged(change) else f" ({phrases.level_of(change)})"
    return f"**{phrases.title_of(change)}**{level}\n\n{markdown.bullets(items)}"
