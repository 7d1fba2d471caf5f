"""What a fixed function is called today, where its own name or its type's has changed."""

import re
from collections import defaultdict
from itertools import chain

from jitguard.git.process import encode
from jitguard.git.repository import Repository
from jitguard.hotspots.timeline import Mended
from jitguard.hotspots.tree import PresentFile
from jitguard.source.file_version import version_of
from jitguard.source.passages import HALF
from jitguard.store.version import digest

_Bodies = dict[str, set[bytes]]  # by each function's name
_FROM_FIRST_WORD = re.compile(rb"\w(?:.*\S)?")  # of a line


def present_names(repository: Repository, fix: str, mended: Mended, file: PresentFile) -> set[str]:
    """Those of the functions that the fix changed in this file, as far as they are left."""
    heirs = {name: name for name in mended.functions if name in file.starts}
    if gone := [name for name in mended.functions if name not in heirs]:
        heirs |= _in_renamed_types(gone, file)
    if gone := [name for name in gone if name not in heirs]:
        heirs |= _by_code(repository, f"{fix}:{mended.path}", gone, file)
    return set(heirs.values())


def _in_renamed_types(gone: list[str], file: PresentFile) -> dict[str, str]:
    """Where its type is gone and just one method has its name, that type was renamed."""
    owners, namesakes = {""}, defaultdict(list)  # a plain function has no type to lose
    for function in file.starts:
        owner, _, name = function.rpartition(".")
        owners.add(owner)
        if owner:
            namesakes[name].append(function)
    parts = {function: function.rpartition(".") for function in gone}
    return {
        function: namesakes[name][0]
        for function, (owner, _, name) in parts.items()
        if owner not in owners and len(namesakes[name]) == 1
    }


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
        added = {name: lines for name, lines in new.items() if name not in old}
        renamed = _most_alike({name: old[name] for name in gone if name in old}, added)
        table.put(key, renamed)
    return renamed


def _most_alike(gone: _Bodies, added: _Bodies) -> dict[str, str]:
    """A renamed one keeps more than half of its lines, and so one of its rarer half."""
    holders, heirs = defaultdict(list), {}
    for name, lines in added.items():
        for line in lines:
            holders[line].append(name)
    for name, lines in gone.items():
        rarest = sorted((holders[line] for line in lines), key=len)[: (len(lines) + 1) // 2]
        shares = (
            (len(lines & added[heir]) / max(len(lines), len(added[heir])), heir)
            for heir in set(chain(*rarest))
        )
        share, heir = max(shares, default=(0, ""))
        if share > HALF:
            heirs[name] = heir
    return heirs


def _bodies(path: str, content: bytes) -> _Bodies:
    """The lines of each function that hold a word, without its own name."""
    version, bodies = version_of(path, content), {}
    for function in version.outline.functions:
        code = b"\n".join(version.code[function.start - 1 : function.end])
        unnamed = code.replace(encode(function.name), b"", 1)
        bodies[function.qualified_name] = set(_FROM_FIRST_WORD.findall(unnamed))
    return bodies
