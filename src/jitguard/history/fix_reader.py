"""Gets what is known of each fix from the store, and from git if it is not there yet.

What is read of a commit depends on that commit alone, so it is stored by the commit's id.
"""

import contextlib
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path

from jitguard.budget import UNLIMITED, Budget, OutOfTimeError
from jitguard.git.diffs import parse_files
from jitguard.git.process import decode
from jitguard.git.repository import Repository
from jitguard.history.fix_code import FixedFile, Gist, PackedFile, read_patch, unpacked
from jitguard.history.repairs import RepairReader
from jitguard.settings import Settings
from jitguard.source.file_diff import forget_diffs
from jitguard.source.passages import CONTEXT
from jitguard.workers import in_workers, usable_cores

_PATCH_OPTIONS = ("--format=%B", "-p", f"-U{CONTEXT}")
_BATCH = 200  # git reads neighbouring commits quickest, so each process takes runs of them
_FEWEST_FOR_A_PROCESS = 1500  # commits; for less, starting it does not pay

# A commit, with its gist and files. It has no gist if the clone lacks its files.
_Reading = tuple[str, Gist | None, list[PackedFile]]


class FixReader:
    """Each `commits` tells of a commit whether its message says that it is a fix or a revert."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository, self._settings = repository, settings
        rules = settings.fix_pattern, settings.tests, repository.local_attributes
        self._gists = repository.store.table("gists of fixes", *rules)
        self._files = repository.store.table("files of fixes", *rules)
        self.repairs = RepairReader(repository, settings)
        # A passage works out its phrases once, and the next change may need them too.
        self.files = lru_cache(256)(self._files_of)

    def stored(self, commits: list[str]) -> dict[str, Gist]:
        return {commit: Gist(*gist) for commit, gist in self._gists.get_many(commits).items()}

    def skip(self, commit: str) -> None:
        """Note that the commit's patch has nothing to tell."""
        self._keep(commit, Gist(), [])

    def read(self, commits: Mapping[str, bool], budget: Budget) -> dict[str, Gist | None]:
        """As many as time allows. None for one whose files the clone lacks."""
        gists = {}
        with contextlib.suppress(OutOfTimeError):
            budget.check()
            for commit, gist, files in _read(self._repository, self._settings, commits, budget):
                self._keep(commit, gist, files)
                gists[commit] = gist
        return gists

    def read_on_all_cores(self, commits: Mapping[str, bool], budget: Budget) -> None:
        """Into the store alone."""
        processes = min(usable_cores(), len(commits) // _FEWEST_FOR_A_PROCESS)
        if processes < 2:
            readings = _read(self._repository, self._settings, commits, UNLIMITED)
        else:
            job = partial(_read_share, self._repository.git_dir, self._settings)
            readings = in_workers(job, list(commits.items()), _BATCH, processes)
        for reading in budget.track(readings, "Reading fixes", len(commits)):
            self._keep(*reading)

    def _keep(self, commit: str, gist: Gist | None, files: list[PackedFile]) -> None:
        if files:
            self._files.put(commit, files)
        if gist is not None:
            self._gists.put(commit, tuple(gist))

    def _files_of(self, commit: str) -> list[FixedFile]:
        files = self._files.get(commit)
        if files is None:  # the store has lost it
            [(_, _, files)] = _read(self._repository, self._settings, {commit: True}, UNLIMITED)
        return list(map(unpacked, files))


def _read(
    repository: Repository, settings: Settings, commits: Mapping[str, bool], budget: Budget
) -> Iterator[_Reading]:
    for commit, record in repository.diffs(list(commits), *_PATCH_OPTIONS, budget=budget):
        if not isinstance(record, bytes):
            yield commit, None, []
            continue
        message, _, diff = record.partition(b"\0")
        files = parse_files(diff, repository.blob)
        for file in files:
            file.is_test = settings.calls_test(file.path)
        yield commit, *read_patch(files, decode(message), says_fix=commits[commit])
        forget_diffs(files)


def _read_share(
    git_dir: Path, settings: Settings, commits: list[tuple[str, bool]]
) -> Iterator[_Reading]:
    return _read(Repository(git_dir), settings, dict(commits), UNLIMITED)
