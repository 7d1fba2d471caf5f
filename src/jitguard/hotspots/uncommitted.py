"""A file as its reader sees it: on disk, where edits may have moved HEAD's lines."""

import hashlib

from jitguard.errors import JitguardError
from jitguard.files import read_bounded
from jitguard.git.diffs import parse_files
from jitguard.git.process import FILE_LIMIT, as_argument, is_binary
from jitguard.git.repository import DIFF_OPTIONS, Repository
from jitguard.git.tree import TreeFile


def edited_content(repository: Repository, file: TreeFile) -> bytes | None:
    """The file on disk. None if that is as in HEAD, or is no text that can be read."""
    path = repository.root / as_argument(file.path)
    try:
        if not repository.has_work_tree or path.is_symlink():
            return None
        content = read_bounded(path, FILE_LIMIT)
    except (JitguardError, OSError):
        return None
    if _is_blob(content, file.blob) or _is_blob(content.replace(b"\r\n", b"\n"), file.blob):
        return None
    return None if is_binary(content) else content


def _is_blob(content: bytes, blob: str) -> bool:
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    stored = b"blob %d\0%s" % (len(content), content)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest() == blob


def new_lines(repository: Repository, file: TreeFile, content: bytes) -> set[int]:
    """The lines of `content` that were added or changed since HEAD.

    Git compares stored copies, as it would run the repository's filters on the file itself.
    """
    repository.keep_new_objects_aside()
    blob = repository.run("hash-object", "-w", "--stdin", feed=content).decode().strip()
    trees = [
        repository.run("mktree", feed=f"100644 blob {each}\tfile\n".encode()).decode().strip()
        for each in (file.blob, blob)
    ]
    diff = repository.run("diff-tree", *DIFF_OPTIONS, "-p", "-U0", "--ignore-all-space", *trees)
    hunks = [hunk for changed in parse_files(diff) for hunk in changed.hunks]
    return {line for hunk in hunks for line, _ in enumerate(hunk.added, hunk.start)}
