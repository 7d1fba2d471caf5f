"""Kamei's change data: the archive, a folder, or one project's CSV."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePath, PurePosixPath

import numpy as np

from jitguard.errors import JitguardError
from jitguard.files import read_bounded
from jitguard.labels.tables import Table
from jitguard.report.validation import DataSummary

from ..tables import numbers_in, read_table

INPUTS = ("ns", "nf", "entropy", "lt", "fix", "ndev", "pd", "npt", "exp", "sexp")
FIX, LT, NF = map(INPUTS.index, ("fix", "lt", "nf"))
FOLDS = 10
SIZE_LIMIT = 64 << 20  # of a source's CSV files together; all six projects take about a third
_LARGEST = 1e12
_ARRAYS = ("metrics", "lines", "added", "bugs", "times")
_PAPER_NAMES = {"pd": "age", "npt": "nuc"}
_KNOWN = (*INPUTS, *_PAPER_NAMES.values(), "la", "ld", "bug")
_DAYS = ("%Y/%m/%d", "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y")
_DATE_FORMATS = [day + time for day in _DAYS for time in (" %H:%M", " %H:%M:%S", "T%H:%M:%S", "")]


@dataclass(frozen=True)
class DataSet:
    name: str
    metrics: np.ndarray  # a column for each of INPUTS; FIX is NaN where the data lacks it
    lines: np.ndarray  # added and deleted: the effort of a review
    added: np.ndarray  # partial data does not tell these from the deleted lines
    bugs: np.ndarray
    times: np.ndarray  # only their order counts; all zero unless asked for
    partial: bool  # rebuilt from another study's monthly folds, without FIX
    sha256: str

    def take(self, rows: np.ndarray) -> "DataSet":
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    def describe(self) -> DataSummary:
        return DataSummary(len(self.bugs), int(self.bugs.sum()), self.partial, self.sha256)


def pool(projects: Sequence[DataSet]) -> DataSet:
    arrays = {name: np.concatenate([getattr(p, name) for p in projects]) for name in _ARRAYS}
    return DataSet("all", partial=any(p.partial for p in projects), sha256="", **arrays)


def read_projects(sources: Sequence[Path], with_times: bool = False) -> list[DataSet]:
    projects: dict[str, DataSet] = {}
    for source in sources:
        for path, shown, content in _files(source):
            name = path.stem.lower()
            if name in projects:
                raise JitguardError(f"{shown} is a second file for the project {name}: give one")
            projects[name] = _project(name, content, read_table(content, shown, _KNOWN), with_times)
    return sorted(projects.values(), key=lambda project: (project.partial, project.name))


def _files(source: Path) -> Iterator[tuple[PurePath, str, bytes]]:
    """Each CSV file's path, its name for messages, and its content."""
    if source.is_dir():
        found = (path for path in source.rglob("*") if path.is_file())
        sizes = {PurePath(path.relative_to(source)): path.stat().st_size for path in found}
        for path in _choose(source, sizes):
            yield path, str(source / path), read_bounded(source / path, SIZE_LIMIT)
    elif source.suffix.lower() == ".zip" and source.is_file():
        yield from _unpack(source)
    else:
        yield source, str(source), read_bounded(source, SIZE_LIMIT)


def _unpack(source: Path) -> Iterator[tuple[PurePath, str, bytes]]:
    try:
        with zipfile.ZipFile(source) as archive:
            members: dict[PurePath, zipfile.ZipInfo] = {
                PurePosixPath(member.filename.replace("\\", "/")): member
                for member in archive.infolist()
            }
            for path in _choose(source, {path: members[path].file_size for path in members}):
                with archive.open(members[path]) as file:
                    yield path, f"{source}: {path}", file.read(members[path].file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise JitguardError(f"cannot unpack {source}: {error}") from error


def _choose(source: Path, sizes: dict[PurePath, int]) -> list[PurePath]:
    """The projects' files. Kamei's archive keeps them in `input`, and results in `output`."""
    tables = sorted(
        path
        for path in sizes
        if path.suffix.lower() == ".csv"
        and not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    )
    chosen = [path for path in tables if path.parent.name.lower() == "input"] or tables
    if not chosen:
        raise JitguardError(f"{source} holds no CSV file: it is not Kamei's jit.zip")
    if sum(sizes[path] for path in chosen) > SIZE_LIMIT:
        raise JitguardError(f"{source} holds more than the limit of {SIZE_LIMIT >> 20} MiB of CSV")
    return chosen


def _project(name: str, content: bytes, table: Table, with_times: bool) -> DataSet:
    partial = table.find("month_index") is not None and table.find("fix") is None
    wanted = [column for column in INPUTS if column != "fix" or not partial]
    wanted += ["churn", "month_index", "bug"] if partial else ["la", "ld", "bug"]
    values = _columns(table, wanted)
    bugs = values["bug"] == 1
    _check_classes(table, bugs)
    if partial:
        values["fix"] = np.full(len(bugs), np.nan)
        lines = added = 2 * values["churn"]
        times = values["month_index"]
    else:
        # la and ld are shares of the files' lines, or counts where those files were empty.
        before = values["lt"] * values["nf"]
        before[before == 0] = 1
        lines, added = (values["la"] + values["ld"]) * before, values["la"] * before
        times = _dates(table) if with_times else np.zeros(len(bugs))
    lines, added = lines.round(), added.round()  # or noise in the ninth digit would break ties
    metrics = np.column_stack([values[column] for column in INPUTS]).astype(np.float32)
    digest = hashlib.sha256(content).hexdigest()
    project = DataSet(name, metrics, lines, added, bugs, times, partial, digest)
    # In a fixed order, so that a file sorted anew gives the same folds.
    return project.take(np.lexsort([times, bugs, added, lines, *metrics.T]))


def _columns(table: Table, wanted: Sequence[str]) -> dict[str, np.ndarray]:
    titles = {
        name: table.require(name, _PAPER_NAMES[name]) if name in _PAPER_NAMES else name
        for name in wanted
    }
    values = numbers_in(table, list(titles.values()))
    for title, column in values.items():
        is_flag = title in ("fix", "bug")
        valid = np.isin(column, (0, 1)) if is_flag else np.abs(column) <= _LARGEST
        if title in ("la", "ld", "lt", "nf", "churn"):
            valid &= column >= 0
        if not valid.all():
            row = int(np.argmin(valid))
            problem = "not 0 or 1" if is_flag else "which is out of range"
            raise table.error(row, f"{title} is {column[row]:g}, {problem}")
    return {name: values[title] for name, title in titles.items()}


def _check_classes(table: Table, bugs: np.ndarray) -> None:
    if not table.rows:
        raise JitguardError(f"{table.name} has no rows below its header in row {table.header_row}")
    if min(bugs.sum(), (~bugs).sum()) < FOLDS:
        raise JitguardError(
            f"{table.name}, rows {table.row_numbers[0]} to {table.row_numbers[-1]}: bug is 1 in "
            f"{bugs.sum()} and 0 in {(~bugs).sum()}, but {FOLDS} folds need {FOLDS} of each class"
        )


def _dates(table: Table) -> np.ndarray:
    """Seconds, by the one format that fits the whole column."""
    cells = table.texts("commitdate")
    readings = [_read_dates(cells, form) for form in _DATE_FORMATS]
    best = max(readings, key=len)
    if len(best) < len(cells):
        problem = f"commitdate is {cells[len(best)][:40]!r}, not a date like 2001-12-31 17:41"
        raise table.error(len(best), problem)
    if any(len(other) == len(best) and other != best for other in readings):
        raise table.error(0, "commitdate can start with the day or the month: put the year first")
    return np.array(best)


def _read_dates(cells: Sequence[str], form: str) -> list[float]:
    """Up to the first cell that does not fit."""
    seconds = []
    for cell in cells:
        try:
            seconds.append(datetime.strptime(cell, form).replace(tzinfo=UTC).timestamp())
        except ValueError:
            break
    return seconds
