"""Git's list of pushed refs, read without taking it from the hook's later commands.

Git writes the list once, to a pipe. `git lfs pre-push` uploads nothing if it finds that pipe empty,
and the push still succeeds.
"""

import os
import re
import stat
import subprocess
import sys

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.hooks.scripts import hook_path

# Only Linux has this, and lets the reader of a pipe open it again for writing.
_PIPE = "/proc/self/fd/0"
_ALWAYS_FITS = 4096  # bytes
_COPY = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"
_JITGUARD, _LFS = "jitguard hook", "lfs"
# A `cat` that saves the list, or one of those two at a push.
_READER = rf"\b(cat(?= *[>)])|(?:{_LFS}|{_JITGUARD})(?= pre-push))"
_ADVICE = "Start the pre-push hook with husky's lines from jitguard's docs/hooks.md"


def read_pushed_refs(repository: Repository) -> bytes:
    if sys.stdin.isatty():
        return b""
    is_pipe = stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode)
    can_refill = is_pipe and os.access(_PIPE, os.W_OK)
    if is_pipe and not can_refill and _readers(repository)[:2] == [_JITGUARD, _LFS]:
        raise JitguardError(f"Git LFS needs git's list of refs too. {_ADVICE}")
    refs = sys.stdin.buffer.read()
    if can_refill:
        _refill(refs)
    if not refs:  # as when there is nothing to push
        readers = _readers(repository)
        if readers[:1] == [_LFS] and _JITGUARD in readers:
            raise JitguardError(f"Git LFS has taken git's list of refs. {_ADVICE}")
    return refs


def _readers(repository: Repository) -> list[str]:
    """The commands of the pre-push script that are known to read the list, in order."""
    script = hook_path(repository, "pre-push")
    if script.parent.name == "_":  # husky runs the script of that name one folder up
        script = script.parent.parent / script.name
    if not script.is_file():
        return []
    commands = re.sub(r"(?m)^\s*#.*", "", script.read_text(errors="replace"))
    return re.findall(_READER, commands)


def _refill(refs: bytes) -> None:
    with open(_PIPE, "wb") as pipe:
        if len(refs) <= _ALWAYS_FITS:
            pipe.write(refs)
            return
        # A long list may not fit in the pipe, so its writer must outlive jitguard. It ends when
        # the list has been read, or when the hook does.
        writer = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _COPY],
            stdin=subprocess.PIPE,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
    assert writer.stdin
    with writer.stdin:
        writer.stdin.write(refs)
