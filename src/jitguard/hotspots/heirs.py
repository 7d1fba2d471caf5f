"""What a fixed function is called today, where its own name or its type's has changed."""

import re

from jitguard.git.process import encode
from jitguard.git.repository import Repository
from jitguard.hotspots.timeline import Mended
from jitguard.hotspots.tree import PresentFile
from jitguard.source.file_version import version_of
from jitguard.store.version import digest

_SAME_FUNCTION = 0.5  # a renamed one keeps more than this share of its lines, as a file does in git
_FROM_FIRST_WORD = re.compile(rb"\w(?:.*\S)?")  # of a line


def present_names(repository: Repository, fix: str, mended: Mended, file: PresentFile) -> set[str]:
    """Those of the functions that the fix changed in this file, as far as they are left."""
    heirs = {name: _by_name(name, file) for name in mended.functions}
    if gone := [name for name, heir in heirs.items() if heir is None]:
        heirs |= _by_code(repository, f"{fix}:{mended.path}", gone, file)
    return set(filter(None, heirs.values()))


def _by_name(function: str, file: PresentFile) -> str | None:
    """Where its type is gone and just one method has its name, that type was renamed."""
    if function in file.starts:
        return function
    owner, dot, name = function.rpartition(".")
    if not dot or any(each.rpartition(".")[0] == owner for each in file.starts):
        return None
    heirs = [each for each in file.starts if each.endswith(f".{name}")]
    return heirs[0] if len(heirs) == 1 else None


def _by_code(
    repository: Repository, earlier: str, gone: list[str], file: PresentFile
) -> dict[str, str]:
    """For these functions of an earlier version of the file, the new ones that have their code."""
    table = repository.store.table("renamed functions")
    key = digest(earlier, gone, file.path, file.blob, file.edited)
    renamed: dict[str, str] | None = table.get(key)
    if renamed is None:
        before, now = repository.blob(earlier), file.edited or repository.blob(file.blob)
        if before is None or now is None:
            return {}
        old, new = _bodies(file.path, before), _bodies(file.path, now)
        alike = [
            (len(old[name] & new[heir]) / max(len(old[name]), len(new[heir]), 1), name, heir)
            for name in old.keys() & gone
            for heir in new.keys() - old.keys()
        ]
        renamed = {name: heir for share, name, heir in sorted(alike) if share > _SAME_FUNCTION}
        table.put(key, renamed)
    return renamed


def _bodies(path: str, content: bytes) -> dict[str, set[bytes]]:
    """The lines of each function that hold a word, without its own name."""
    version, bodies = version_of(path, content), {}
    for function in version.outline.functions:
        code = b"\n".join(version.code[function.start - 1 : function.end])
        unnamed = code.replace(encode(function.name), b"", 1)
        bodies[function.qualified_name] = set(_FROM_FIRST_WORD.findall(unnamed))
    return bodies
