"""Other processes that record parts of a long history into the cache, one for each spare core.

Nothing depends on them: what they fail to store, the process that started them records itself.
"""

import contextlib
import gc
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from jitguard.budget import UNLIMITED
from jitguard.classes.languages.registry import LANGUAGES
from jitguard.classes.recorder import Recorder
from jitguard.git.repository import Repository
from jitguard.settings import Settings

SMALLEST_SHARE = 1500  # changed files; for fewer, starting a process does not pay
_MOST_PROCESSES = 4  # each holds a codebase in memory
# Multiprocessing would run the caller's main script again, which a user of the API cannot expect.
_COMMAND = ("-P", "-c", "from jitguard.classes.sharing import record_share; record_share()")


def read_together(recorder: Recorder, commits: Sequence[str], files: np.ndarray) -> None:
    """Record the commits, oldest first. `files` tells how many each one changed."""
    is_new = [not recorder.has_whole(commit) for commit in commits]
    new, work = np.array(commits, object)[is_new], files[is_new].cumsum()
    count = min(cores(), _MOST_PROCESSES, int(work.max(initial=0)) // SMALLEST_SHARE)
    if count > 1 and recorder.language in LANGUAGES:
        *others, own = np.split(new, work.searchsorted(np.arange(1, count) * work[-1] / count))
        with contextlib.ExitStack() as stack:
            for share in others:
                with contextlib.suppress(OSError):
                    stack.enter_context(_recording(recorder, share.tolist()))
            recorder.read(own.tolist())
    recorder.read(commits)
    recorder.keep_files()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _recording(recorder: Recorder, commits: list[str]) -> Iterator[None]:
    order = [str(recorder.repository.git_dir), recorder.language.name, recorder.settings.tests]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, *_COMMAND], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )
    try:
        assert process.stdin
        with process.stdin:
            process.stdin.write(json.dumps([*order, commits]).encode())
        yield
        process.wait()
    finally:
        process.kill()
        process.wait()


def record_share() -> None:
    git_dir, name, tests, commits = json.load(sys.stdin)
    gc.set_threshold(1_000_000)  # parsed code makes many objects and little garbage
    [language] = (one for one in LANGUAGES if one.name == name)
    with contextlib.closing(Repository(Path(git_dir))) as repository:
        recorder = Recorder(repository, Settings(tests=tuple(tests)), language, UNLIMITED)
        recorder.read(commits)
    os._exit(0)  # freeing all that was read would take a second
