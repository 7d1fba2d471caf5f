"""Other processes record parts of a long history into the cache, one on each spare core.

Nothing depends on them: what they fail to store, the process that started them records itself.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jitguard.budget import UNLIMITED
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.recorder import Recorder
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.settings import Settings
from jitguard.workers import in_worker, usable_cores

SMALLEST_SHARE = 1500  # changed files; for fewer, starting a process does not pay


def read_together(recorder: Recorder, commits: Sequence[str], files: np.ndarray) -> None:
    """Record the commits, oldest first. `files` tells how many each one changed."""
    is_new = [not recorder.has_whole(commit) for commit in commits]
    new, work = np.array(commits, object)[is_new], files[is_new].cumsum()
    count = min(usable_cores(), int(work.max(initial=0)) // SMALLEST_SHARE)
    if count > 1:
        *others, own = np.split(new, work.searchsorted(np.arange(1, count) * work[-1] / count))
        job = recorder.repository.git_dir, recorder.settings, recorder.language
        with contextlib.suppress(OSError, JitguardError), contextlib.ExitStack() as stack:
            workers = [
                stack.enter_context(in_worker(_record, *job, one.tolist())) for one in others
            ]
            recorder.read(own.tolist())
            for worker in workers:
                list(worker)  # waits for its end
    recorder.read(commits)
    recorder.keep_files()


def _record(
    git_dir: Path, settings: Settings, language: ClassLanguage, commits: list[str]
) -> list[None]:
    Recorder(Repository(git_dir), settings, language, UNLIMITED).read(commits)
    return []
