"""The commits that a rebase has just made, where they do something else than before."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from jitguard.budget import Budget
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.repository import Repository

# Git gives the hook this list on its input too, but the pre-commit framework does not pass that on.
_LISTS = ("rebase-merge/rewritten-list", "rebase-apply/rewritten")


class Rebase(NamedTuple):
    old_tip: str
    originals: dict[str, list[str]]  # of each new commit; several where they were squashed


class _Effect(NamedTuple):
    time: int
    message: str
    lines: Counter[bytes]  # how many more of each there are, or fewer


def finished_rebase(repository: Repository) -> Rebase | None:
    for path in filter(Path.is_file, (repository.git_dir / name for name in _LISTS)):
        originals: dict[str, list[str]] = {}
        for old, new, *_ in map(str.split, path.read_text().splitlines()):
            originals.setdefault(new, []).append(old)
        return Rebase(path.with_name("orig-head").read_text().strip(), originals)
    return None


def altered_commits(rebase: Rebase, repository: Repository, budget: Budget) -> list[str]:
    """One git process tells, so a clean rebase costs little."""
    commits = [each for new, old in rebase.originals.items() for each in (new, *old)]
    records = repository.diffs(commits, COMMIT_FORMAT, "-p", "-U0", budget=budget)
    effects = {commit: _effect(record) for commit, record in records if isinstance(record, bytes)}

    def is_altered(new: str, originals: list[str]) -> bool:
        if not effects.keys() >= {new, *originals}:
            return True
        now, first = effects[new], effects[originals[0]]
        if now.time != first.time and now.message != first.message:
            return False  # git lists a skipped commit as if it had become the one below it
        difference = now.lines.copy()
        for original in originals:
            difference.subtract(effects[original].lines)
        return any(difference.values())

    return [new for new, originals in rebase.originals.items() if is_altered(new, originals)]


def _effect(record: bytes) -> _Effect:
    _, _, time, message, diff = split_commit(record)
    lines = Counter[bytes]()
    for hunk in (hunk for file in parse_files(diff) for hunk in file.hunks):
        lines.update(hunk.added)
        lines.subtract(hunk.deleted)
    return _Effect(time, message, lines)
