"""The commits that a rebase has just made, where they do something else than before."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.git.change import Skipped
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.merges import Replay
from jitguard.git.repository import Repository
from jitguard.git.revisions import list_commits

# Git gives the hook this list on its input too, but the pre-commit framework does not pass that on.
_LISTS = ("rebase-merge/rewritten-list", "rebase-apply/rewritten")


class Rebase(NamedTuple):
    old_tip: str
    onto: str
    originals: dict[str, list[str]]  # of each new commit, with any that were squashed or dropped


class _Effect(NamedTuple):
    parents: list[str]
    author: str
    time: int
    message: str
    lines: Counter[bytes]  # how many more of each there are, or fewer


def finished_rebase(repository: Repository) -> Rebase | None:
    for path in filter(Path.is_file, (repository.git_dir / name for name in _LISTS)):
        originals: dict[str, list[str]] = {}
        for old, new, *_ in map(str.split, path.read_text().splitlines()):
            originals.setdefault(new, []).append(old)
        old_tip, onto = (path.with_name(name).read_text().strip() for name in ("orig-head", "onto"))
        rebase = Rebase(old_tip, onto, originals)
        _add_dropped(rebase, path.with_name("done"), repository)
        return rebase
    return None


def _add_dropped(rebase: Rebase, steps: Path, repository: Repository) -> None:
    """An older git lists a commit that it dropped as empty, and a newer one does not."""
    picked = re.findall(rb"(?m)^pick ([0-9a-f]{40,})", steps.read_bytes()) if steps.exists() else []
    became = {old: new for new, originals in rebase.originals.items() for old in originals}
    if unlisted := [old for old in map(bytes.decode, picked) if old not in became]:
        gone = set(list_commits(repository, [*unlisted, "^HEAD"]))  # others stayed where they were
        below = rebase.onto
        for old in map(bytes.decode, picked):
            below = became.get(old, below)
            if old in gone and old not in became:
                rebase.originals.setdefault(below, []).append(old)


def altered(rebase: Rebase, repository: Repository, budget: Budget) -> Iterator[Replay | Skipped]:
    """One git process tells, so a clean rebase costs little."""
    commits = [each for new, old in rebase.originals.items() for each in (new, *old)]
    records = repository.diffs(commits, COMMIT_FORMAT, "-p", "-U0", budget=budget)
    effects = {commit: _effect(record) for commit, record in records if isinstance(record, bytes)}
    for new, originals in rebase.originals.items():
        if not effects.keys() >= {new, *originals}:
            yield Skipped(new, "a commit that cannot be read")
            continue
        now, first = effects[new], effects[originals[0]]
        if len(first.parents) != 1:
            continue
        if new == rebase.onto:  # a dropped commit is listed as if it had become the one below it
            yield Replay(new, new, originals, first.author, first.time, "")
        elif now.parents and _differs(now, [effects[each] for each in originals]):
            yield Replay(new, now.parents[0], originals, now.author, now.time, now.message)


def _differs(now: _Effect, originals: list[_Effect]) -> bool:
    difference = now.lines.copy()
    for original in originals:
        difference.subtract(original.lines)
    return any(difference.values())


def _effect(record: bytes) -> _Effect:
    parents, author, time, message, diff = split_commit(record)
    lines = Counter[bytes]()
    for hunk in (hunk for file in parse_files(diff) for hunk in file.hunks):
        lines.update(hunk.added)
        lines.subtract(hunk.deleted)
    return _Effect(parents, author, time, message, lines)
