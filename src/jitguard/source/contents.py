"""What must be known of a changed file as a whole: its length, and what its header says.

One version and the patch tell of the other version, so most are never read.
"""

from typing import NamedTuple

from jitguard.git.change import ChangedFile
from jitguard.git.process import is_binary
from jitguard.source.headers import has_generated_header, may_say_generated
from jitguard.store.bounded import BoundedCache

_REMEMBERED = 100_000  # blobs


class _Facts(NamedTuple):
    lines: int
    may_be_generated: bool  # False only where it surely is not
    may_be_script: bool = False  # likewise


class Contents:
    def __init__(self) -> None:
        self._by_blob = BoundedCache[str, _Facts](_REMEMBERED)

    def measure(self, file: ChangedFile) -> bool:
        """Set `lines_before`. False if the clone lacks the file."""
        known, growth = self._by_blob, file.lines_added - file.lines_deleted
        if file.status in "ADT":
            facts = _Facts(file.lines_deleted, False)
        elif file.old_blob in known:
            facts = known[file.old_blob]
        elif file.blob in known:
            facts = known[file.blob]._replace(lines=known[file.blob].lines - growth)
        elif (content := file.content_before()) is None:
            return False
        # Only a file that moved unchanged can be binary without the patch saying so.
        elif content and (file.patch or not is_binary(content)):
            lines = content.count(b"\n") + (not content.endswith(b"\n"))
            facts = _Facts(lines, may_say_generated(content), content.startswith(b"#!"))
        else:
            facts = _Facts(0, False)
        file.lines_before = facts.lines
        may_be_generated = facts.may_be_generated or may_say_generated(file.patch)
        may_be_script = facts.may_be_script or b"#!" in file.patch
        known.keep(file.old_blob, _Facts(facts.lines, may_be_generated, may_be_script))
        known.keep(file.blob, _Facts(facts.lines + growth, may_be_generated, may_be_script))
        return True

    def has_shebang(self, file: ChangedFile) -> bool:
        """For the file just measured, before or after."""
        return self._by_blob[file.blob].may_be_script and any(
            (read() or b"").startswith(b"#!") for read in (file.content_before, file.content_after)
        )

    def is_generated(self, file: ChangedFile) -> bool:
        """For the file just measured. Adding the notice to a file does not hide that change."""
        if not self._by_blob[file.blob].may_be_generated:
            return False
        if file.status != "A" and not has_generated_header(file.content_before() or b""):
            return False
        return file.status == "D" or has_generated_header(file.content_after() or b"")
