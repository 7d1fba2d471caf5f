"""Diffs a file anew where git's lines are not those of its code.

Git takes a file whose lines end with carriage returns alone for one line. Editors and compilers do
not, so jitguard counts and numbers its lines as they do.
"""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from jitguard.git.change import ChangedFile
from jitguard.source.detection import syntax_of

_AS_CODE = " as code"  # after a blob's id, so that no cache takes these lines for git's
_MOST_PAIRS = 10**7  # of old and new lines to compare; beyond that, all count as changed


def ends_lines_with_returns(path: str, content: bytes) -> bool:
    is_one_line = content.find(b"\n") in (-1, len(content) - 1)
    return is_one_line and b"\r" in content.rstrip() and not syntax_of(path).keeps_returns


def split_at_returns(file: ChangedFile) -> None:
    """If both versions end their lines so. To change the line ends is to rewrite the file."""
    if max(file.lines_added, file.lines_deleted) > 1 or not re.search(rb"\r[^\n]", file.patch):
        return
    before, after = file.content_before(), file.content_after()
    if before is None or after is None:
        return
    if all(ends_lines_with_returns(file.path, side) for side in (before, after) if side):
        replace_lines(file, before.splitlines(), after.splitlines())


def replace_lines(file: ChangedFile, old: list[bytes], new: list[bytes]) -> None:
    file.old_blob, file.blob = file.old_blob + _AS_CODE, file.blob + _AS_CODE
    versions = {file.old_blob: old, file.blob: new}
    file.read_blob = lambda blob: b"".join(line + b"\n" for line in versions[blob])
    file.set_patch(_patch(old, new))


def with_stored_blobs(file: ChangedFile) -> ChangedFile:
    """For a reader that asks git itself for the versions."""
    old_blob, blob = (each.removesuffix(_AS_CODE) for each in (file.old_blob, file.blob))
    return replace(file, old_blob=old_blob, blob=blob)


def _patch(old: list[bytes], new: list[bytes]) -> bytes:
    steps = [("replace", 0, len(old), 0, len(new))] if old != new else []
    if len(old) * len(new) <= _MOST_PAIRS:
        steps = list(SequenceMatcher(None, old, new).get_opcodes())
    lines = [b""]
    for action, old_start, old_stop, start, stop in steps:
        if action != "equal":
            deleted, added = old[old_start:old_stop], new[start:stop]
            lines.append(b"@@ -%d +%d @@" % (old_start + bool(deleted), start + bool(added)))
            lines += [b"-" + line for line in deleted] + [b"+" + line for line in added]
    return b"\n".join(lines)
