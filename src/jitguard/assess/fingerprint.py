"""All that a commit's score depends on beyond its ancestors, as a short name for the store."""

import contextlib
import os
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from jitguard.git.repository import SETTINGS_IN_INDEX, Repository
from jitguard.store.version import digest

if TYPE_CHECKING:
    from jitguard.model.prediction import Predictor


def fingerprint(repository: Repository, predictor: "Predictor", folders: Iterable[str]) -> str:
    """For the commits whose files are all in these folders."""
    model, settings = predictor.model, predictor.settings
    return digest(
        (settings.fix_pattern, settings.ignore, settings.tests),
        (zlib.crc32(model.graph), model.inputs),
        model.provider,  # they differ in the last digit
        [fact for fact in model.facts.values() if isinstance(fact, int | float)],
        repository.attempt(*SETTINGS_IN_INDEX),
        _settings_files(repository, folders),
    )


def _settings_files(repository: Repository, folders: Iterable[str]) -> list[tuple[str, int]]:
    """A checksum of the mailmap, and of each file of attributes that bears on these folders."""
    root, found = repository.root, []
    paths = [f"{root}/{folder}/.gitattributes" for folder in sorted({"", *folders})]
    for path in (f"{root}/.mailmap", f"{repository.common_dir}/info/attributes", *paths):
        # Most are absent, which `access` says quickest. Git follows no link to these.
        if os.access(path, os.R_OK) and os.path.isfile(path) and not os.path.islink(path):
            with contextlib.suppress(OSError), open(path, "rb") as file:
                found.append((path.removeprefix(str(root)), zlib.crc32(file.read())))
    return found
