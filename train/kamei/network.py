"""The NNR of Qiao and Wang: ten inputs, logarithm, min-max, 20 tanh, 10 ReLU, one output."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from jitguard.budget import Track, silent
from jitguard.model.architectures import KAMEI_WIDTHS

from .data import FIX, INPUTS, DataSet

# The text leaves these open. They were set once, and not tuned on any fold.
BATCH = 128
EPOCHS = 150
MOST_STEPS = 2000
LEARNING_RATE = 0.005
_WIDTHS = (len(INPUTS), *KAMEI_WIDTHS)
_INITIAL_SPREAD = 0.05  # Keras's 'uniform' and 'normal', which the paper names


class Scaling(torch.nn.Module):
    """Logarithm, then min-max. FIX is left as it is."""

    low: torch.Tensor
    span: torch.Tensor
    is_fix: torch.Tensor

    def __init__(self, metrics: np.ndarray) -> None:
        super().__init__()
        known = metrics[:, FIX][~np.isnan(metrics[:, FIX])]
        self.fix_mean = float(known.mean(dtype=float)) if len(known) else 0.0
        low, high = _logarithm(torch.from_numpy(self.filled(metrics))).aminmax(dim=0)
        self.register_buffer("low", low)
        self.register_buffer("span", torch.where(high > low, high - low, 1))
        self.register_buffer("is_fix", torch.arange(len(INPUTS)) == FIX)

    def forward(self, metrics: torch.Tensor) -> torch.Tensor:
        return torch.where(self.is_fix, metrics, (_logarithm(metrics) - self.low) / self.span)

    def filled(self, metrics: np.ndarray) -> np.ndarray:
        """An unknown FIX takes its mean, as it does when a change has no message yet."""
        return np.asarray(np.nan_to_num(metrics, nan=self.fix_mean))

    def scaled(self, metrics: np.ndarray) -> np.ndarray:
        return self.forward(torch.from_numpy(self.filled(metrics))).numpy()


class Nnr(torch.nn.Module):
    """From raw metrics to the probability."""

    def __init__(self, scaling: Scaling, weights: Sequence[torch.Tensor]) -> None:
        super().__init__()
        self.scaling = scaling
        self.weights = torch.nn.ParameterList(weights).requires_grad_(False)

    def forward(self, metrics: torch.Tensor) -> torch.Tensor:
        return _layers(self.scaling(metrics), list(self.weights))

    def predict(self, metrics: np.ndarray) -> np.ndarray:
        return self.forward(torch.from_numpy(self.scaling.filled(metrics))).numpy()


@dataclass(frozen=True)
class TrainingSet:
    """Scaled, with as many clean changes as defective ones."""

    scaling: Scaling
    inputs: np.ndarray
    bugs: np.ndarray
    lines: np.ndarray

    @property
    def density(self) -> np.ndarray:
        """What the authors' code regresses on. Churn is half of the changed lines."""
        return np.asarray(self.bugs / (self.lines / 2 + 1))


def prepare(data: DataSet, random: np.random.Generator) -> TrainingSet:
    scaling = Scaling(data.metrics)
    fewer, more = sorted((np.flatnonzero(data.bugs), np.flatnonzero(~data.bugs)), key=len)
    kept = data.take(np.concatenate([fewer, random.choice(more, len(fewer), replace=False)]))
    return TrainingSet(scaling, scaling.scaled(kept.metrics), kept.bugs, kept.lines)


def fit(
    sets: Sequence[TrainingSet],
    random: np.random.Generator,
    target: str = "label",
    track: Track = silent,
    job: str = "Training",
) -> list[Nnr]:
    """One network for each set, by Adam on the squared error.

    They train as one stack, which takes a fraction of the time. They share no weight, and Adam
    treats each weight alone, so no network learns anything from another's rows.
    """
    torch.set_num_threads(1)  # faster at this size, and sums do not depend on the core count
    sizes = [len(one.bugs) for one in sets]
    steps = min(MOST_STEPS, math.ceil(EPOCHS * max(sizes) / BATCH))
    inputs = torch.from_numpy(np.concatenate([one.inputs for one in sets]))
    wanted = np.concatenate([one.density if target == "density" else one.bugs for one in sets])
    targets = torch.from_numpy(wanted.astype(np.float32))
    starts = np.cumsum([0, *sizes[:-1]])
    batches = [start + _batches(n, steps, random) for start, n in zip(starts, sizes, strict=True)]

    weights = _initial_weights(len(sets), random)
    optimizer = torch.optim.Adam(weights, fused=True)
    for step, rows in enumerate(track(torch.from_numpy(np.stack(batches, axis=1)), job, steps)):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimizer.zero_grad()
        loss = (_layers(inputs[rows], weights) - targets[rows]).square().mean(dim=1).sum()
        torch.autograd.backward(loss)
        optimizer.step()
    return [
        Nnr(one.scaling, [stack[index].detach().clone() for stack in weights])
        for index, one in enumerate(sets)
    ]


def _logarithm(metrics: torch.Tensor) -> torch.Tensor:
    return torch.log(metrics.relu() + 1)  # most metrics can be 0


def _layers(inputs: torch.Tensor, weights: Sequence[torch.Tensor]) -> torch.Tensor:
    """For one network, or for a stack of them along a first axis."""
    first, first_bias, second, second_bias, last, last_bias = weights
    hidden = torch.tanh(inputs @ first + first_bias)
    hidden = torch.relu(hidden @ second + second_bias)
    return torch.sigmoid(hidden @ last + last_bias)[..., 0]


def _initial_weights(count: int, random: np.random.Generator) -> list[torch.Tensor]:
    arrays = []
    for layer, (wide, narrow) in enumerate(itertools.pairwise(_WIDTHS)):
        shape = (count, wide, narrow)
        draw = random.normal(size=shape) if layer else random.uniform(-1, 1, shape)
        arrays += [draw * _INITIAL_SPREAD, np.zeros((count, 1, narrow))]
    return [torch.tensor(array, dtype=torch.float32, requires_grad=True) for array in arrays]


def _batches(size: int, steps: int, random: np.random.Generator) -> np.ndarray:
    epochs = [random.permutation(size) for _ in range(math.ceil(steps * BATCH / size))]
    return np.concatenate(epochs)[: steps * BATCH].reshape(steps, BATCH)
