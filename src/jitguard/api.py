"""The Python API. Commands and hooks go through it too."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from jitguard.assess.pipeline import Pipeline
from jitguard.assess.selection import Request
from jitguard.budget import UNLIMITED, Budget
from jitguard.errors import JitguardError
from jitguard.git.location import locate
from jitguard.git.pathspecs import from_root
from jitguard.git.repository import Repository
from jitguard.settings import BUNDLED_MODELS, Options, load_settings
from jitguard.store.last_values import LastValues
from jitguard.testing.result import TOP, TestsToRun

if TYPE_CHECKING:
    from jitguard.assess.explanation import Explanation
    from jitguard.assess.result import FullReport
    from jitguard.hotspots.result import Hotspots


def open(
    path: str | os.PathLike[str] = ".",
    *,
    model: str | os.PathLike[str] | None = None,
    provider: str = "cpu",
    classes: bool | None = None,
) -> "Repo":
    """The repository that `path` is in. `model` and `classes` overrule its settings."""
    root = locate(Path(path).absolute()).root
    return Repo(Options(None if model is None else os.fspath(model), provider, classes), root)


class Repo:
    """Each call looks afresh at HEAD, the index and the settings, and leaves nothing running."""

    def __init__(self, options: Options, folder: Path | None = None) -> None:
        """Without `folder`, it is the repository that git's variables or the cwd point to."""
        self._options, self._folder, self._opened_in = options, folder, Path.cwd()
        self._is_closed, self._last_values = False, LastValues()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed, self._last_values = True, LastValues()

    def score(
        self,
        *revisions: str,
        everything: bool = False,
        squash: bool = False,
        first_parent: bool = False,
        worktree: bool = False,
        message: str | None = None,
        paths: Sequence[str] | str = (),
    ) -> "FullReport":
        """As `jitguard score`: the staged change, or the commits and ranges that are named."""
        with self.pipeline() as pipeline:
            root = pipeline.repository.root
            given = [paths] if isinstance(paths, str) else paths
            paths = [from_root(root, path, root) for path in given]
            request = Request(revisions, everything, squash, first_parent, worktree, message, paths)
            return pipeline.score(pipeline.select(request)).read_whole()

    def explain(
        self, revision: str | None = None, *, worktree: bool = False, message: str | None = None
    ) -> "Explanation":
        """As `jitguard explain`: the staged change, a commit or a branch, in full."""
        with self.pipeline() as pipeline:
            report, explanation = pipeline.explain(pipeline.select_one(revision, worktree, message))
        if explanation is None:
            empty = Request([revision] if revision else [], worktree=worktree).why_empty
            cause = report.skipped[0].reason if report.skipped else empty
            raise JitguardError(f"nothing to explain: {cause}")
        return explanation

    def tests(self, revision: str | None = None, *, top: int = TOP) -> TestsToRun:
        """As `jitguard tests`: for all that is not committed, a commit or a branch."""
        if top < 1:
            raise JitguardError("top must be 1 or more")
        with self.pipeline() as pipeline:
            return pipeline.tests(pipeline.select_one(revision, revision is None, None), top)

    def hotspots(
        self,
        path: str | os.PathLike[str] = ".",
        line: int | None = None,
        *,
        end: int | None = None,
        function: str | None = None,
        fixes: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    ) -> "Hotspots":
        """As `jitguard hotspots`, but `path` starts at the repository's root.

        In a file, it answers for `line`, for the lines from there to `end`, or for `function`.
        """
        from jitguard.hotspots.search import find_hotspots

        if function is not None and (line, end) != (None, None):
            raise JitguardError("name a function or lines, and not both")
        if line is None and end is not None:
            raise JitguardError("a last line needs a first one")
        part = function if line is None else str(line) if end is None else f"{line}-{end}"
        listed = [fixes] if isinstance(fixes, str | os.PathLike) else fixes
        with self.pipeline() as pipeline:
            root = pipeline.repository.root
            return find_hotspots(pipeline, root, os.fspath(path), part, list(map(Path, listed)))

    @contextlib.contextmanager
    def pipeline(self, budget: Budget = UNLIMITED) -> Iterator[Pipeline]:
        """The stages behind these calls, for jitguard's own commands. They are not public."""
        if self._is_closed:
            raise JitguardError("this repository has been closed: open it again")
        repository = Repository(self._folder, last_values=self._last_values)
        with contextlib.closing(repository):
            options = self._options
            # A setting's folder is relative to the repository's root; an option's, to the caller.
            is_folder = options.model and options.model not in BUNDLED_MODELS
            if is_folder and self._opened_in != repository.root:
                options = options._replace(model=str(self._opened_in / str(options.model)))
            settings = load_settings(repository.files).overruled_by(options)
            yield Pipeline(repository, settings, options.provider, budget)
