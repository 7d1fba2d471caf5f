"""Costly answers that never change, kept between runs."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from jitguard.git.repository import Repository
from jitguard.store.cache import Cache, digest

T = TypeVar("T")

_VERSION = 2  # raise it with any change in how logic, functions or the origins of lines are found
_SPARE = 2000  # answers that are kept although this run has no use for them


def remembered(
    repository: Repository,
    name: str,
    keys: Sequence[str],
    work_out: Callable[[list[str]], Iterable[T]],
) -> list[T]:
    """An answer for each key. It must depend on its key alone, and survive JSON.

    None says that there is no answer yet, and is not kept.
    """
    cache = Cache(repository.common_dir)
    entry = f"hotspots-{digest(_VERSION, name, repository.local_attributes)}"
    stored = cache.read(entry)
    known: dict[str, T] = json.loads(bytes(stored)) if stored else {}
    missing = [key for key in keys if key not in known]
    known.update(zip(missing, work_out(missing) if missing else (), strict=True))
    if any(known[key] is not None for key in missing):
        kept = [*list(known)[-_SPARE - len(keys) :], *keys]
        answers = {key: known[key] for key in kept if known[key] is not None}
        cache.write(entry, json.dumps(answers).encode())
    return [known[key] for key in keys]
