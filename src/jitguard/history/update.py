"""Brings the cached index up to date with git, newest commits first, for as long as time allows."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from jitguard.budget import UNLIMITED, Budget, OutOfTimeError
from jitguard.git.diffs import COMMIT_FORMAT, split_commit, split_names
from jitguard.git.missing import EXACT_RENAMES
from jitguard.git.process import GitError, Unreadable, decode
from jitguard.git.repository import WALK, Repository
from jitguard.history.fix_messages import says_fix
from jitguard.history.growth import Growth, reorder, truncated
from jitguard.history.index import DEGRADED, MAY_FIX, MAY_MOVE, REVERT, Index
from jitguard.history.message_kinds import is_revert, may_be_fix, may_move_code
from jitguard.history.subtrees import with_subtrees
from jitguard.settings import Settings
from jitguard.source.reader import UNKNOWN_AUTHOR

_BATCH = 4000
_SECONDS_TO_FILE_A_COMMIT = 1.5e-6  # sorting and saving must fit in before time is up
MOST_RUNS = 64
SLIGHT = 2000  # growth by less than one part in this many is not saved


def updated_index(
    repository: Repository,
    settings: Settings,
    tips: Iterable[str],
    budget: Budget = UNLIMITED,
) -> tuple[Index, bool]:
    """An index of `tips` and their ancestors, and whether there was time to finish it."""
    tips = list(tips)
    id_length = len(tips[0]) if tips else 0  # the folder may since hold another kind of repository
    rules = repository.common_dir, id_length, settings.fix_pattern, repository.local_attributes
    table = repository.store.table("history", *rules)
    index = repository.last_values.get(Index, rules)
    if index is None:
        stored = table.get_large("index")
        index = Index.from_bytes(stored) if stored else Index()
    index = _without_repaired(repository, index)
    wanted = {commit for commit in tips if index.position(commit) is None}
    wanted = (wanted | set(index.absent_parents)) - repository.shallow_boundary
    if wanted and index.absent_parents:
        budget = budget.less(len(index) * _SECONDS_TO_FILE_A_COMMIT)
    growth, finished = Growth(index), True
    unindexed = _unindexed(repository, index, wanted, budget)
    try:
        reading = _read(repository, settings, unindexed, growth, budget)
        for _ in budget.track(reading, "Reading history"):
            pass
    except OutOfTimeError:
        finished = False
    grown = _defragmented(growth.finish()) if len(growth) else index
    grown, has_all_subtrees = with_subtrees(repository, grown, budget)
    finished &= has_all_subtrees
    repository.last_values.put(grown, rules)
    if grown is index:
        return index, finished
    # Reading a few commits again costs the next hook less than writing a long index costs this one.
    is_slight = 0 < SLIGHT * (len(grown.touches) - len(index.touches)) < len(index.touches)
    if not (is_slight and finished and not index.absent_parents):
        table.put_large("index", grown.to_bytes())
    return grown, finished


def _unindexed(
    repository: Repository, index: Index, wanted: set[str], budget: Budget
) -> Iterator[tuple[str, list[str]]]:
    """Commits and their parents. With no exclusions, git lists them without a full walk first."""
    if not wanted:
        return
    feed = "".join(f"{commit}\n" for commit in sorted(wanted)).encode()
    seen = set(repository.shallow_boundary)
    lines = repository.records(*WALK, end=b"\n", feed=feed, budget=budget)
    # A missing commit ends the walk, and stays among the absent parents.
    with contextlib.closing(lines), contextlib.suppress(GitError):
        for line in lines:
            commit, *parents = line.decode().split()
            if commit in wanted:
                seen.add(commit)
                wanted.remove(commit)
                wanted.update(p for p in parents if p not in seen and index.position(p) is None)
                yield commit, parents
                if not wanted:
                    return


def _read(
    repository: Repository,
    settings: Settings,
    commits: Iterator[tuple[str, list[str]]],
    growth: Growth,
    budget: Budget,
) -> Iterator[None]:
    """Add the commits to `growth`, yielding after each."""

    def add(commit: str, record: bytes, flags: int = 0) -> None:
        parents, author, time, message, diff = split_commit(record)
        entries = split_names(diff)[0]
        files = [(decode(old_path), decode(path)) for _, old_path, path in entries]
        is_fix = len(parents) < 2 and says_fix(message, settings)
        if settings.fix_pattern is None and may_be_fix(message):
            flags |= MAY_FIX
        if is_revert(message):
            flags |= REVERT
        if may_move_code(message) or any(entry[0].endswith((b"A", b"D")) for entry in entries):
            flags |= MAY_MOVE
        growth.add(commit, parents, author, time, is_fix, files, flags)

    while batch := dict(islice(commits, _BATCH)):
        failed = []
        try:
            for commit, record in repository.diffs(list(batch), COMMIT_FORMAT, budget=budget):
                if isinstance(record, Unreadable):
                    failed.append(commit)
                else:
                    add(commit, record)
                yield
        finally:
            # Exact renames need no file contents, which is all that a blobless clone lacks.
            for commit, record in repository.diffs(failed, COMMIT_FORMAT, EXACT_RENAMES):
                if isinstance(record, Unreadable):
                    growth.add(commit, batch[commit], UNKNOWN_AUTHOR, 0, False, [], DEGRADED)
                else:
                    add(commit, record, DEGRADED)


def _without_repaired(repository: Repository, index: Index) -> Index:
    """If the oldest degraded commit can be read by now, drop it and all after it."""
    degraded = np.flatnonzero(index.flags & DEGRADED)
    if len(degraded):
        [(_, record)] = repository.diffs([index.commit_id(degraded[0])])
        if not isinstance(record, Unreadable):
            return truncated(index, int(degraded[0]))
    return index


def _defragmented(index: Index) -> Index:
    """Each amend leaves a dead commit between ancestors. Now and then, move them to the end."""
    newest = len(index) - 1
    bounds = index.reach(newest)
    if len(bounds) <= 2 * MOST_RUNS:
        return index
    reorder(index, settled=bounds[1] if bounds[0] == 0 else 0, first=newest)
    return replace(index)  # without the look-up tables of the old order
