"""Parses what `git diff-tree` and `git diff-index` print."""

from collections.abc import Callable

from jitguard.git.change import ChangedFile
from jitguard.git.dates import seconds_in
from jitguard.git.process import decode

COMMIT_FORMAT = "--format=%P%x00%an <%ae>%x00%at%x00%B"
_SECTION = b"\ndiff --git "
_SUBMODULE = b"160000"
_LINK = b"120000"


def split_commit(record: bytes) -> tuple[list[str], str, int, str, bytes]:
    """The parents, author, time, message and diff in one record of COMMIT_FORMAT."""
    parents, author, time, message, diff = record.split(b"\0", 4)
    return parents.decode().split(), decode(author), seconds_in(time), decode(message), diff


def split_names(diff: bytes) -> tuple[list[tuple[bytes, bytes, bytes]], bytes]:
    """Each file's summary, old path and path, and then the patch that follows them."""
    names, _, patch = diff[max(0, diff.find(b":")) :].partition(b"\0\0")
    fields = iter(names.split(b"\0"))
    entries = []
    for summary in fields:
        if summary.startswith(b":"):
            old_path = next(fields)
            entries.append((summary, old_path, next(fields) if b"R" in summary else old_path))
    return entries, patch


def parse_files(
    diff: bytes, read_blob: Callable[[str], bytes | None] = lambda _: None
) -> list[ChangedFile]:
    """The files of a diff. Their `lines_before` is not known yet."""
    entries, patch = split_names(diff)
    sections = iter((b"\n" + patch[:-1]).split(_SECTION)[1:])
    files = []
    for summary, old_path, path in entries:
        old_mode, mode, old_blob, blob, status = summary[1:].split()
        file = ChangedFile(
            chr(status[0]), decode(path), decode(old_path), old_blob.decode(), blob.decode()
        )
        file.read_blob = read_blob
        file.is_submodule = _SUBMODULE in (old_mode, mode)
        file.is_link = _LINK in (old_mode, mode)
        file.has_lines = not file.is_submodule
        for _ in range(2 if status == b"T" else 1):  # a new type shows as a deletion and addition
            section = next(sections, b"")
            if (start := section.find(b"\n@@ -")) >= 0:
                file.patch += section[start:]
            elif b"\nBinary files " in section:
                file.has_lines = False
        file.set_patch(file.patch if file.has_lines else b"")
        files.append(file)
    return files
