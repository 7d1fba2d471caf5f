"""A report as Markdown, for a pull request's comment or a job summary.

Repository text goes into code spans: no escape keeps GitHub from linking an @name or a #number.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, TextIO

from jitguard.assess.result import Assessment, Report
from jitguard.findings.finding import Finding
from jitguard.report import chances, phrases
from jitguard.report.plain import visible
from jitguard.settings import LEVELS
from jitguard.wording import counted, percent

MOST_ROWS = 100
MOST_CLASSES = 3  # of one change
SIZE_LIMIT = 60_000  # bytes of rows and details; a GitHub comment holds 65,536 characters
_LONGEST_SUBJECT, _LONGEST_PATH = 100, 300
_UNSCORED = {"unread": "not assessed", "no logic": "no logic to score", "merge": "a merge"}
_INERT_WORD = re.compile(r"\(?([A-Za-z']*|[0-9,]+%?|\d{4}-\d\d-\d\d|[0-9a-f]{7,8})")
_WORD_OR_QUOTE = re.compile(r'".*"[^ ]*|[^ ]+')  # to the last mark, as a subject may hold some
_IN_BACKTICKS = re.compile("`[^`]+`")


class _Entry(NamedTuple):
    position: int
    row: str
    details: str


def write_markdown(report: Report, stream: TextIO, with_metrics: bool = False) -> None:
    levels: Counter[str] = Counter()
    findings: list[str] = []

    def tallied() -> Iterator[tuple[int, Assessment]]:
        for position, change in enumerate(report.changes):
            levels[phrases.level_of(change)] += 1
            findings.extend(finding_item(finding, change) for finding in change.findings)
            yield position, change

    riskiest = heapq.nlargest(MOST_ROWS, tallied(), lambda pair: pair[1].probability)
    first_blocks = _findings(findings)
    entries, room = [], SIZE_LIMIT - len("".join(first_blocks).encode())
    for position, change in riskiest:
        entry = _Entry(position, _row(report, change), _details(change, with_metrics))
        room -= len(f"{entry.row}\n{entry.details}\n\n".encode())
        if room < 0:
            break
        entries.append(entry)
    entries.sort()

    found = f"{counted(len(findings), 'finding')}; " if findings else ""
    blocks = [f"### jitguard: {found}{_verdict(levels)}", *first_blocks]
    if entries:
        header = (
            f"| Change | Level | Rank | {chances.heading(report)} | Lines | Subject |\n"
            "|---|---|--:|--:|--:|---|"
        )
        blocks.append("\n".join([header, *(entry.row for entry in entries)]))
        blocks += [entry.details for entry in entries if entry.details]
    if unshown := levels.total() - len(entries):
        blocks.append(
            f"Left out {counted(unshown, 'change')} to fit a comment: these are the "
            f"{len(entries)} riskiest. `--format json` has them all."
        )
    blocks += [f"Note: {prose(caveat)}." for caveat in phrases.caveats(report)]
    if entries:
        blocks.append(f"<sub>{' '.join(chances.legend(report))}</sub>")
    print("\n\n".join(blocks), file=stream)


def code(text: str, longest: int = _LONGEST_PATH) -> str:
    """`text` as a code span that nothing in it can end."""
    text = visible(text[: longest + 1])
    if len(text) > longest:
        text = f"{text[: longest - 3]}..."
    if not text.strip():
        return ""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text[0] in "` " or text[-1] in "` " else ""  # Markdown strips one a side
    return f"{fence}{padding}{text}{padding}{fence}"


def code_in_cell(text: str, longest: int = _LONGEST_PATH) -> str:
    # Renderers disagree on whether a pipe after two backslashes ends the cell.
    return code(text.replace("\\|", "\\\\x7c"), longest).replace("|", "\\|")


def prose(sentence: str) -> str:
    """A sentence that may quote the repository: all but plain words and numbers become code."""
    words = []
    for word in _WORD_OR_QUOTE.findall(sentence):
        stem = word.rstrip(").,:;")
        name = stem[1:-1] if _IN_BACKTICKS.fullmatch(stem) else stem
        words.append(word if _INERT_WORD.fullmatch(stem) else code(name) + word[len(stem) :])
    return " ".join(words)


def finding_item(finding: Finding, change: Assessment) -> str:
    origin = f" in {phrases.name_of(change.commit)}" if change.commit else ""
    place = code(f"{finding.path}:{finding.line}")
    return f"- **{finding.rule}** at {place}{origin}: {prose(finding.message)}"


def _findings(items: list[str]) -> list[str]:
    """As many as fit in half of a comment."""
    sizes = accumulate(len(item.encode()) + 1 for item in items)
    fitting = sum(size <= SIZE_LIMIT // 2 for size in sizes)
    blocks = ["\n".join(items[:fitting])] if fitting else []
    if rest := len(items) - fitting:
        blocks.append(f"Left out {counted(rest, 'finding')}: `--format json` has them all.")
    return blocks


def _verdict(levels: Counter[str]) -> str:
    if not levels:
        return "nothing was scored"
    if levels.total() == 1:
        [level] = levels
        return _UNSCORED.get(level, f"{level} risk")
    ordered = [level for level in (*reversed(LEVELS), *_UNSCORED) if levels[level]]
    return ", ".join(f"{levels[level]:,} {level}" for level in ordered)


def _row(report: Report, change: Assessment) -> str:
    cells = (
        phrases.title_of(change),
        f"**{change.level}**" if change.reaches("elevated") else phrases.level_of(change),
        phrases.rank_of(change),
        chances.chance_of(report, change),
        phrases.size_of(change).replace(" ", "&nbsp;"),
        code_in_cell(change.subject, _LONGEST_SUBJECT),
    )
    return f"| {' | '.join(cells)} |"


def _details(change: Assessment, with_metrics: bool) -> str:
    items = [
        f"{code(f'{place.path}:{place.line}')}: {'; '.join(map(prose, place.reasons))}"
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
    title = f"**{phrases.title_of(change)}** ({phrases.level_of(change)})\n"
    return "\n- ".join([title, *items])
