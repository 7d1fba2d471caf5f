"""Finds fixes to undo on purpose, and fixes that real history lost."""

import random
import re
from collections.abc import Iterator
from itertools import islice

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import COMMIT_FORMAT, parse_files, split_commit
from jitguard.git.repository import Repository
from jitguard.history.fix_messages import is_fix
from jitguard.labels.log import Log
from jitguard.source.kinds import Kind, is_source, kind_of, why_left_out

from ...culprits import named_culprits
from .cases import Lost, Undone
from .workshop import Workshop

UNDONE_FIXES = 15  # of each repository

# Not jitguard's own rule for a fix, which would hide that rule's misses.
_SAYS_FIX = re.compile(r"(?i)\b(?:fix|fixes|fixed|bug)\b")
_SAYS_CHORE = re.compile(r"(?i)revert|typo|spell|\bdoc|test|lint|comment|warning|format|style")
_MOST_UNDONE_LINES = 20
_MOST_LOST_FIX_LINES = 60
_MOST_FIX_FILES = 6
_SHORTEST_LINE = 12  # without white space
_MOST_BLAMED_LINES = 200


def undone_fixes(workshop: Workshop) -> list[Undone]:
    return list(islice(_reversible_fixes(workshop), UNDONE_FIXES))


def _reversible_fixes(workshop: Workshop) -> Iterator[Undone]:
    project = workshop.project
    fixes = sorted(
        commit.id
        for commit in Log(workshop.repository)
        if len(commit.parents) == 1
        and _SAYS_FIX.search(commit.subject)
        and not _SAYS_CHORE.search(commit.subject)
    )
    random.Random(0).shuffle(fixes)
    workshop.start_from(project.commit)
    for fix in fixes:
        files = files_of(workshop.repository, fix)
        code = [file for file in files if is_code(file.path)]
        size = sum(file.lines_added + file.lines_deleted for file in code)
        if 0 < size <= _MOST_UNDONE_LINES and len(files) <= _MOST_FIX_FILES:
            paths = [file.path for file in code]
            if all(file.status == "M" for file in code) and workshop.reverse(fix, paths):
                workshop.start_from(project.commit)
                yield Undone(project.repository, project.commit, fix, paths)


def lost_fixes(workshop: Workshop) -> list[Lost]:
    repository, log = workshop.repository, Log(workshop.repository)
    lost: dict[str, Lost] = {}
    for restorer, culprits in named_culprits(repository).items():
        for culprit in culprits:
            message = log[culprit].message
            if culprit in lost or len(log[culprit].parents) != 1 or "revert" in message.lower():
                continue
            fixes = [
                commit
                for commit in sorted(_authors_of_restored_lines(repository, culprit, restorer))
                if commit[:7] not in message and _is_small_fix(repository, log, commit)
            ]
            if fixes:
                lost[culprit] = Lost(workshop.project.repository, culprit, fixes, restorer)
    return list(lost.values())


def _authors_of_restored_lines(repository: Repository, culprit: str, restorer: str) -> set[str]:
    """The commits that wrote the lines which the one removed and the other put back."""
    files = files_of(repository, culprit)
    restoring = {file.old_path: file for file in files_of(repository, restorer)}
    kept = set[bytes]().union(*(_lines(file, added=True) for file in files))
    commits: set[str] = set()
    for file in files:
        if not is_code(file.path) or file.path not in restoring:
            continue
        later = restoring[file.path]
        restored = _lines(later, added=True) - _lines(later, added=False) - kept
        ranges = [
            f"-L{number},{number}"
            for hunk in file.hunks
            for number, line in enumerate(hunk.deleted, hunk.old_start)
            if b"".join(line.split()) in restored
        ]
        if ranges:
            options = ("-ls", "--root", "--no-textconv", *ranges[:_MOST_BLAMED_LINES])
            blame = repository.attempt("blame", *options, f"{culprit}^", "--", file.old_path)
            commits.update(line.split()[0] for line in (blame or "").split("\n") if line)
    return commits


def _lines(file: ChangedFile, added: bool) -> set[bytes]:
    sides = (hunk.added if added else hunk.deleted for hunk in file.hunks)
    lines = (b"".join(line.split()) for side in sides for line in side)
    return {
        line
        for line in lines
        if len(line) >= _SHORTEST_LINE and not line.startswith((b"//", b"/*", b"*", b"#"))
    }


def _is_small_fix(repository: Repository, log: Log, commit: str) -> bool:
    if log[commit].is_merge or not is_fix(log[commit].message):
        return False
    files = files_of(repository, commit)
    added = sum(file.lines_added for file in files)
    return len(files) <= _MOST_FIX_FILES and added <= _MOST_LOST_FIX_LINES


def files_of(repository: Repository, commit: str) -> list[ChangedFile]:
    [(_, record)] = repository.diffs([commit], COMMIT_FORMAT, "-p", "-U0")
    return parse_files(split_commit(record)[4]) if isinstance(record, bytes) else []


def is_code(path: str) -> bool:
    return is_source(path) and kind_of(path) is Kind.CODE and not why_left_out(path)
