"""Gives a change's features to a model, and gets its probability."""

from typing import NamedTuple

import numpy as np

from jitguard.features.hunks import INPUTS, HunkFeatures, hunk_features
from jitguard.features.kamei import kamei_inputs
from jitguard.features.metrics import Metrics, measure
from jitguard.git.change import Change, Skipped
from jitguard.history.past import History, Past
from jitguard.model.folder import Model
from jitguard.settings import Settings
from jitguard.source.logic import find_logic


class Prediction(NamedTuple):
    change: Change
    past: Past
    metrics: Metrics
    probability: float
    features: HunkFeatures | None  # None where the model does not read hunks
    risks: np.ndarray  # one for each hunk in `features`

    @property
    def is_scored(self) -> bool:
        return not self.change.merged and (self.features is None or bool(self.features.logic))

    @property
    def riskiest_first(self) -> list[int]:
        return list((-self.risks).argsort(kind="stable").tolist())


class Predictor:
    """Each change runs alone, so that no neighbour in a batch can move its last digit."""

    def __init__(self, model: Model, history: History, settings: Settings) -> None:
        if model.kind not in ("hunks", "kamei"):
            raise model.unfit(f"its kind is {model.kind!r}, and that does not score changes")
        self.model, self.history, self.settings = model, history, settings
        self._columns = np.array(model.columns_among(INPUTS) if model.kind == "hunks" else [], int)

    def will_score(self, change: Change | Skipped) -> bool:
        """Whether `predict` would run the model."""
        if isinstance(change, Skipped) or change.merged:
            return False
        return self.model.kind == "kamei" or bool(find_logic(change).logic)

    def predict(self, change: Change) -> Prediction:
        past = self.history.before(change)
        metrics = measure(change, past, self.settings)
        if change.merged:  # the lines of a resolution are mostly those of the two branches
            return Prediction(change, past, metrics, 0.0, None, np.zeros(0))
        if self.model.kind == "kamei":
            inputs = kamei_inputs(metrics, past, self.model.share("fix_mean"))
            row = np.array([[*inputs.values()]], np.float32)
            outputs = self.model.network.run(metrics=row[:, self.model.columns_among([*inputs])])
            probability = _probability(self.model, outputs)
            return Prediction(change, past, metrics, probability, None, np.zeros(0))
        features = hunk_features(change, past, metrics)
        probability, risks = self.run_hunks(features.rows, features.words, features.bag_sizes)
        return Prediction(change, past, metrics, probability, features, risks)

    def run_hunks(
        self, rows: np.ndarray, words: np.ndarray, bag_sizes: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The probability of the change that has these hunks, and the risk of each."""
        if not len(rows):
            return self.model.share("rate_without_logic"), np.zeros(0)
        outputs = self.model.network.run(
            rows=rows.take(self._columns, axis=1),
            words=words.astype(np.int64),
            bags=np.arange(bag_sizes.size).repeat(bag_sizes.ravel()),
        )
        return _probability(self.model, outputs), outputs["risks"]


def _probability(model: Model, outputs: dict[str, np.ndarray]) -> float:
    probability = outputs["probability"].item()
    if not 0 <= probability <= 1:
        raise model.damaged("it gave no probability")
    # Shorter to print, and still as fine as float32 itself.
    return float(f"{probability:.7g}")
