"""A model's folder: `model.onnx`, `model.json` with its inputs and provenance, and a card."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeGuard, TypeVar

import jitguard_models
from jitguard.errors import JitguardError
from jitguard.files import Folder
from jitguard.settings import BUNDLED_MODELS

if TYPE_CHECKING:
    from jitguard.model.session import Network

FORMAT = 1
CPU = "CPUExecutionProvider"
GRAPH_FILE = "model.onnx"
FACTS_FILE = "model.json"
CARD_FILE = "README.md"
_SIZE_LIMIT = 16 << 20
_Fact = TypeVar("_Fact")


class Provenance(NamedTuple):
    """A history that a model trained on, so that a backtest can recognise its commits."""

    name: str
    root: str
    newest: str
    until: int  # the time of the newest


class Norms(NamedTuple):
    """What a model knows of its own probabilities."""

    reference: list[float]  # those of typical changes
    usual_rate: float | None  # None where they are not calibrated
    without_logic: float  # what it gives a change that has nothing to score


@dataclass
class Model:
    name: str  # as the user gave it
    kind: str
    inputs: list[str]  # the names of its columns
    facts: dict[str, object]  # the whole of model.json
    graph: bytes
    provider: str = CPU  # as onnxruntime names it

    @cached_property
    def network(self) -> "Network":
        """It starts on first use, as onnxruntime takes longer to load than most work takes."""
        return _network(self.graph, self.name, self.provider)

    def columns_among(self, computed: Sequence[str]) -> list[int]:
        """Where each of its inputs stands among those of today, which may be more."""
        if len(set(self.inputs)) < len(self.inputs):
            raise self.damaged("it names an input twice")
        positions = {name: number for number, name in enumerate(computed)}
        for name in self.inputs:
            if name not in positions:
                raise self.unfit(f"this jitguard computes no input {name[:40]!r}: upgrade it")
        return [positions[name] for name in self.inputs]

    @property
    def reference(self) -> list[float]:
        """Typical probabilities, for ranking a change where history is short."""
        scores = self.facts.get("reference")
        if not isinstance(scores, list) or not scores or not all(map(_is_share, scores)):
            raise self.damaged(f"{FACTS_FILE} has no reference scores")
        return scores

    @property
    def usual_rate(self) -> float | None:
        """How often a change is later fixed. None where the probability is not calibrated."""
        return self.share("usual_rate") if self.kind == "hunks" else None

    @property
    def norms(self) -> Norms:
        without_logic = self.share("rate_without_logic") if self.kind == "hunks" else 0.0
        return Norms(self.reference, self.usual_rate, without_logic)

    @property
    def trained_on(self) -> list[Provenance]:
        """Raises KeyError or TypeError where an entry is damaged."""
        listed = self.fact("trained_on", list) if "trained_on" in self.facts else []
        return [Provenance(*(entry[name] for name in Provenance._fields)) for entry in listed]

    def fact(self, name: str, kind: type[_Fact]) -> _Fact:
        value = self.facts.get(name)
        if not isinstance(value, kind):
            raise self.damaged(f"{FACTS_FILE} has no valid {name}")
        return value

    def share(self, name: str) -> float:
        """A fact that must be a number from 0 to 1."""
        value = self.facts.get(name)
        if not _is_share(value):
            raise self.damaged(f"{FACTS_FILE} has no valid {name}")
        return value

    def unfit(self, cause: str) -> JitguardError:
        return JitguardError(f"cannot use the model {self.name}: {cause}")

    def damaged(self, cause: str) -> JitguardError:
        return _damaged(self.name, cause)


def load_model(name: str, base: Folder | None = None, provider: str = "cpu") -> Model:
    """A bundled model, or the one in the folder `name`, which may be relative to `base`."""
    files = base or Folder(Path())
    if name in BUNDLED_MODELS:
        files = Folder(Path(jitguard_models.__file__).parent)
    if not (files.root / name).is_dir() and not files.has(f"{name}/{FACTS_FILE}"):
        raise JitguardError(f"no model '{name}': give a model's folder, 'default' or 'kamei'")
    try:
        facts = json.loads(files.read(f"{name}/{FACTS_FILE}", _SIZE_LIMIT))
    except (ValueError, RecursionError) as error:
        raise _damaged(name, f"{FACTS_FILE} is not JSON") from error
    if not isinstance(facts, dict) or "format" not in facts:
        raise _damaged(name, f"{FACTS_FILE} names no format")
    if facts["format"] != FORMAT:
        raise JitguardError(
            f"the model {name} has format {facts['format']!r}, and this jitguard reads "
            f"format {FORMAT}: upgrade jitguard, or retrain"
        )
    kind, inputs = facts.get("kind"), facts.get("inputs")
    if not isinstance(inputs, list) or not all(isinstance(each, str) for each in (kind, *inputs)):
        raise _damaged(name, f"{FACTS_FILE} lacks its kind or inputs")
    graph = files.read(f"{name}/{GRAPH_FILE}", _SIZE_LIMIT)
    if name not in BUNDLED_MODELS:
        graph = _own_graph(graph, name, facts)
    # The CPU is always there. Any other provider must start now, or say why not.
    provider = CPU if provider == "cpu" else _network(graph, name, provider).provider
    return Model(name, str(kind), inputs, facts, graph, provider)


def _own_graph(stored: bytes, name: str, facts: dict[str, object]) -> bytes:
    """A folder may come with a clone, so only its weights are used, and its graph never runs."""
    from jitguard.model.architectures import rebuild_graph  # a bundled model never needs it

    try:
        return rebuild_graph(facts, stored)
    except ValueError as error:
        raise JitguardError(f"cannot load the model {name}: {error}") from error


@lru_cache(2)  # a server's two models, of changes and of classes, for as long as their bytes stay
def _network(graph: bytes, name: str, provider: str) -> "Network":
    from jitguard.model.session import Network

    return Network(graph, name, provider)


def _damaged(name: str, cause: str) -> JitguardError:
    return JitguardError(f"the model {name} is damaged: {cause}")


def _is_share(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and 0 <= value <= 1
