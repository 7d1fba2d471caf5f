"""Finished assessments in the store, so that no commit is worked out twice.

An assessment depends on its commit's ancestors, the settings and the model. Only its rank depends
on HEAD, and the assessor works that out afresh.
"""

import contextlib
import io
import pickle
from collections.abc import Sequence
from dataclasses import is_dataclass
from enum import Enum

from jitguard.assess.fingerprint import fingerprint
from jitguard.assess.result import Assessment
from jitguard.git.change import MERGE, Skipped
from jitguard.git.repository import VERSION, Repository
from jitguard.model.prediction import Predictor
from jitguard.source.paths import folders_above

Outcome = Assessment | Skipped


class StoredOutcomes:
    """By step, as `changes_in` takes them."""

    def __init__(self, repository: Repository, predictor: Predictor) -> None:
        self._repository, self._history = repository, predictor.history
        self._table = repository.store.table(
            "assessments",
            # A rule may look at any file of the tree, so every folder's attributes count.
            fingerprint(repository, predictor, folders_above(self._history.index.paths)),
            predictor.settings,
            predictor.model.facts,
            repository.text(*VERSION),  # an older git may merge in another way
        )

    def among(self, steps: Sequence[str]) -> dict[str, Outcome]:
        stored = self._table.get_many(filter(self._has_whole_past, steps))
        found = {}
        for step, pickled in stored.items():
            with contextlib.suppress(pickle.UnpicklingError):
                found[step] = _RecordReader(io.BytesIO(pickled)).load()
        return found

    def keep(self, step: str, outcome: Outcome) -> None:
        """Unless more time or more objects could change it."""
        if isinstance(outcome, Skipped):
            is_final = outcome.reason == MERGE
        else:
            is_final = outcome.checked == outcome.checks
        # What a failing store cannot save would pile up in memory.
        if is_final and self._has_whole_past(step) and not self._repository.store.is_failing:
            self._table.put(step, pickle.dumps(outcome))

    def _has_whole_past(self, step: str) -> bool:
        """A filtered clone may lack the files that a reason or a rule would look into."""
        return not self._repository.is_filtered and self._history.are_complete(step.split())


class _RecordReader(pickle.Unpickler):
    """It builds jitguard's own plain records, and runs nothing else that the cache may name."""

    def find_class(self, module: str, name: str) -> type:
        kind = super().find_class(module, name) if module.startswith("jitguard.") else None
        if isinstance(kind, type) and kind.__module__ == module and _is_record(kind):
            return kind
        raise pickle.UnpicklingError(f"{module}.{name} is none of jitguard's records")


def _is_record(kind: type) -> bool:
    return issubclass(kind, tuple | Enum) or is_dataclass(kind)
