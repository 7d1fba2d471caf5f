"""What surrounds a hunk: its file's history, and the change as a whole."""

from collections import Counter

import numpy as np

from jitguard.change import Change
from jitguard.dates import DAY, MONTH, YEAR
from jitguard.features.logic import Content, Logic
from jitguard.features.metrics import Metrics
from jitguard.history.index import FIX
from jitguard.history.past import Past
from jitguard.paths import Kind, kind_of

FILE_INPUTS = (
    *(
        "file_is_new",
        "file_is_header",
        "file_is_aside",
        "file_depth",
        "file_lines",
        "file_added",
        "file_deleted",
        "file_hunks",
    ),
    *("file_commits", "file_commits_year", "file_commits_month", "file_focused_commits_year"),
    *("file_fixes", "file_fixes_year", "file_fixes_month", "file_authors"),
    *("file_own_commits", "file_own_commits_month", "file_idle_hours", "file_age_days"),
    *("file_fix_weight", "file_commit_weight", "file_just_fixed", "file_just_own"),
)
CHANGE_INPUTS = (
    *(name for name in Metrics._fields if name != "fix"),
    *("logic_added", "logic_deleted", "logic_distinct", "logic_hunks", "logic_files"),
    *("source_added", "source_deleted", "test_added", "test_deleted", "test_files"),
    *("other_added", "other_files", "files_added", "files_deleted", "files_renamed"),
    *("author_fix_percent", "author_commits_month", "author_idle_minutes"),
)
FOCUSED = 8  # files in a commit; a larger one says little about each
_ASIDE = frozenset(  # folders of code that is not the product itself
    "example examples sample samples demo demos bench benches benchmark benchmarks contrib "
    "scripts tools hack misc fuzz fuzzing ci website".split()
)
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".d.ts", ".pxd", ".mli")


def file_rows(change: Change, past: Past, scored: list[Logic]) -> np.ndarray:
    """A row of FILE_INPUTS for each hunk."""
    hunks_in = Counter(logic.file_number for logic in scored)
    rows = [
        (
            file.status == "A",
            file.path.endswith(_HEADERS),
            not _ASIDE.isdisjoint(file.path.split("/")),
            file.path.count("/"),
            file.lines_before,
            file.lines_added,
            file.lines_deleted,
            hunks,
            *_file_history(change, past, past.by_file[number]),
        )
        for number, hunks in hunks_in.items()
        for file in [change.files[number]]
    ]
    row_of = {number: row for row, number in enumerate(hunks_in)}
    return np.array(rows, np.float32)[[row_of[logic.file_number] for logic in scored]]


def _file_history(change: Change, past: Past, commits: np.ndarray) -> tuple:
    if not len(commits):
        return (0,) * 16
    index, count = past.history.index, np.count_nonzero
    ages = change.time - index.time[commits]
    year, month = ages < YEAR, ages < MONTH
    fixes, people = index.flags[commits] & FIX > 0, past.history.person[commits]
    own, idle, sizes = people == past.person, ages[ages.argmin()], index.size[commits]
    # Whole numbers, whose sum has no order: recent and focused commits weigh most.
    weights = 240 // sizes // (1 + np.maximum(ages, 0) // YEAR)
    return (
        len(commits),
        count(year),
        count(month),
        count(sizes[year] <= FOCUSED),
        count(fixes),
        count(fixes & year),
        count(fixes & month),
        count(np.bincount(people)),
        count(own),
        count(own & month),
        max(0, idle) / 3600,
        max(0, ages[ages.argmax()]) / DAY,
        weights @ fixes / 60,
        weights.sum() / 60,
        count(fixes[ages == idle]) > 0,
        count(own[ages == idle]) > 0,
    )


def change_row(change: Change, past: Past, metrics: Metrics, content: Content) -> list:
    """CHANGE_INPUTS."""
    added, deleted, files = (dict.fromkeys(Kind, 0) for _ in range(3))
    for file in change.files:
        kind = kind_of(file.path)
        added[kind] += file.lines_added
        deleted[kind] += file.lines_deleted
        files[kind] += 1
    statuses = "".join(file.status for file in change.files)
    ages = change.time - past.history.index.time[past.by_author]
    this_year = past.by_author[ages < YEAR]
    fixes = np.count_nonzero(past.history.index.flags[this_year] & FIX)
    return [
        *(value for name, value in zip(Metrics._fields, metrics, strict=True) if name != "fix"),
        sum(len(logic.new) for logic in content.logic),
        sum(len(logic.gone) for logic in content.logic),
        len(content.copies),
        len(content.logic),
        len({logic.file_number for logic in content.logic}),
        added[Kind.SOURCE],
        deleted[Kind.SOURCE],
        added[Kind.TEST],
        deleted[Kind.TEST],
        files[Kind.TEST],
        added[Kind.OTHER],
        files[Kind.OTHER],
        statuses.count("A"),
        statuses.count("D"),
        statuses.count("R"),
        100 * (fixes + 1) / (len(this_year) + 5),
        np.count_nonzero(ages < MONTH),
        max(0, ages[ages.argmin()]) / 60 if len(ages) else 0,
    ]
