"""Each commit's diff against its first parent, read in one pass from new to old."""

from collections.abc import Generator, Iterable, Set
from dataclasses import replace

from jitguard.git.change import ChangedFile
from jitguard.git.diffs import parse_files
from jitguard.git.process import Unreadable, as_argument
from jitguard.git.repository import Repository
from jitguard.labels.log import Commit, Log
from jitguard.source.kinds import kind_of

_PATCH = ("-p", "-U0")
_MOST_PATHS = 500  # with more, naming the paths saves git nothing


class Patches:
    """With `by_file`, git compares only the paths that were asked about."""

    def __init__(self, repository: Repository, log: Log, by_file: bool) -> None:
        self._repository = repository
        self._log = log
        self._paths: set[str] | None = set() if by_file else None
        self._stream: Generator[tuple[str, bytes | Unreadable], None, None] | None = None

    @property
    def by_file(self) -> bool:
        return self._paths is not None

    def touching(self, commit: Commit, paths: Set[str]) -> list[ChangedFile] | None:
        """At least what the commit did to `paths`. None if git cannot even name its files.

        Commits must be asked about in the order of the log.
        """
        if self._paths is not None and not paths <= self._paths:
            self._paths |= paths
            if len(self._paths) > _MOST_PATHS:
                self._paths = None
            self.close()  # git starts anew from here, with the wider list
        if self._stream is None:
            remaining = self._log.commits[self._log.position[commit.id] :]
            self._stream = self._repository.diffs(
                [_request(each) for each in remaining],
                *_PATCH,
                "--",
                *_pathspecs(self._paths or ()),
            )
        diff = next(diff for request, diff in self._stream if request.startswith(commit.id))
        if isinstance(diff, Unreadable):
            return self._salvage(commit)
        return parse_files(diff, self._repository.blob)

    def whole(self, commit: Commit) -> list[ChangedFile] | None:
        files = self._read(_request(commit), *_PATCH)
        return self._salvage(commit) if files is None else files

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()
        self._stream = None

    def _salvage(self, commit: Commit) -> list[ChangedFile] | None:
        """The code whose blobs are all there. Other code is listed as having no lines."""
        names = self._read(_request(commit), "--no-renames")
        code = [file for file in names or [] if kind_of(file.path).is_product]
        present = [file.path for file in code if self._has_blobs(file)]
        files = None
        if 0 < len(present) <= 2 * _MOST_PATHS:
            files = self._read(_request(commit), *_PATCH, "--", *_pathspecs(present))
        read = set(present if files else ())
        lost = [replace(file, has_lines=False) for file in code if file.path not in read]
        return None if names is None else (files or []) + lost

    def _has_blobs(self, file: ChangedFile) -> bool:
        blobs = [blob for blob in (file.old_blob, file.blob) if blob.strip("0")]
        return None not in list(self._repository.sizes(blobs))

    def _read(self, request: str, *options: str) -> list[ChangedFile] | None:
        [(_, diff)] = self._repository.diffs([request], *options)
        return None if isinstance(diff, Unreadable) else parse_files(diff, self._repository.blob)


def _pathspecs(paths: Iterable[str]) -> list[str]:
    return sorted(map(as_argument, paths))


def _request(commit: Commit) -> str:
    return f"{commit.id} {commit.parents[0]}" if commit.is_merge else commit.id
