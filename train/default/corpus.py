"""The pinned repositories of `corpus.csv`, mined into examples."""

import csv
import gc
import pickle
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jitguard.assess.pipeline import Pipeline
from jitguard.budget import Track, silent
from jitguard.files import replacing
from jitguard.git.dates import YEAR
from jitguard.git.repository import Repository
from jitguard.labels.fixes import find_fixes
from jitguard.labels.log import Log
from jitguard.labels.szz import label
from jitguard.settings import Settings
from jitguard.store.version import code_version, digest

from ..clones import open_clone
from ..culprits import named_culprits
from .examples import Example, blame_from, read_examples

MANIFEST = Path(__file__).with_name("corpus.csv")
TRAINING_COMMITS = 6000  # the newest mature ones of each repository


class CorpusEntry(NamedTuple):
    name: str
    commit: str
    language: str
    role: str  # train, validation or test
    truth: str  # szz, culprits or apachejit


Corpus = dict[CorpusEntry, list[Example]]


def projects(*roles: str) -> list[CorpusEntry]:
    with MANIFEST.open(newline="") as file:
        return [CorpusEntry(**row) for row in csv.DictReader(file) if row["role"] in roles]


def mine_all(
    wanted: Iterable[CorpusEntry],
    clones: Path,
    data: Path,
    work: Path,
    jobs: int,
    track: Track = silent,
) -> Corpus:
    """`work` keeps each project's examples, so that an interrupted run goes on."""
    wanted = list(wanted)
    work.mkdir(parents=True, exist_ok=True)
    # Mining makes many objects and little garbage.
    with ProcessPoolExecutor(jobs, initializer=gc.set_threshold, initargs=(100_000,)) as pool:
        paths = pool.map(partial(_mined, clones=clones, data=data, work=work), wanted)
        examples = [pickle.loads(path.read_bytes()) for path in track(paths, "Mining", len(wanted))]
    return dict(zip(wanted, examples, strict=True))


def _mined(project: CorpusEntry, clones: Path, data: Path, work: Path) -> Path:
    version = digest(project, code_version())
    path = work / f"{project.name.replace('/', '+')}-{version}.pickle"
    if not path.exists():
        examples = mine(project, clones, data)
        with replacing(path) as file:
            pickle.dump(examples, file)
    return path


def mine(project: CorpusEntry, clones: Path, data: Path) -> list[Example]:
    """Its commits that are old enough to be judged, newest first."""
    repository = open_clone(clones, project.name, project.commit)
    log = Log(repository)
    if project.truth == "apachejit":
        return _by_tracker(project, repository, log, data / "apachejit")
    commits = [c.id for c in log if not c.is_merge and c.time < log.commits[0].time - YEAR]
    if project.role != "test":
        commits = commits[:TRAINING_COMMITS]
    examples = _examples(repository, log, commits)
    if project.truth == "szz":
        return examples
    named = set().union(*named_culprits(repository).values())
    return [e._replace(defective=e.commit in named, named=e.commit in named) for e in examples]


def _by_tracker(
    project: CorpusEntry, repository: Repository, log: Log, apachejit: Path
) -> list[Example]:
    """The commits of the period that ApacheJIT covers."""
    with (apachejit / "labels.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["commit_id"] in log.position]
    is_buggy = {row["commit_id"]: row["buggy"] == "1" for row in rows}
    times = [log[commit].time for commit in is_buggy]
    start, end = min(times), max(times)
    commits = [c.id for c in log if not c.is_merge and start <= c.time <= end]
    if project.role == "validation":  # these labels are too scarce to leave any out of training
        commits = commits[:TRAINING_COMMITS]
    return [
        example._replace(defective=is_buggy.get(example.commit, False), tracked=True)
        for example in _examples(repository, log, commits, [apachejit / "fixes.csv"])
    ]


def _examples(
    repository: Repository, log: Log, commits: list[str], fixes_files: Sequence[Path] = ()
) -> list[Example]:
    """Labelled by the fixes that are newer than the oldest of the commits."""
    settings, oldest = Settings(), log.position[commits[-1]]
    fixes = find_fixes(repository, settings, fixes_files)
    traced = label(repository, settings, [fix for fix in fixes if log.position[fix] < oldest])
    return read_examples(Pipeline(repository, settings), commits, blame_from(traced))
