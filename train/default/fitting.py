"""Trains the hunk network on which commits, and which of their hunks, were later fixed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.optim import AdamW
from torch.optim.lr_scheduler import OneCycleLR

from jitguard.budget import Track, silent
from jitguard.model.architectures import BLEND

from .examples import Example
from .losses import Lesson, change_loss, from_blame, hunk_loss
from .network import Batch, HunkNetwork

_PERIOD = 1000  # commits
_TYPICAL_LOGIT = -1.5  # of a change, before its intercept
_FLATTEST = 0.1  # slope of the calibration: a negative one would reverse the order


class Recipe(NamedTuple):
    lesson: Lesson = from_blame
    epochs: int = 3
    batch_size: int = 256
    learning_rate: float = 3e-3
    word_rate: float = 3e-3
    weight_decay: float = 0.05
    word_decay: float = 60.0  # what a word says in one project seldom holds in another
    intercept_rate: float = 2e-2


def batch_of(examples: Sequence[Example]) -> Batch:
    counts = np.array([len(example.rows) for example in examples])
    bag_sizes = np.concatenate([example.bag_sizes for example in examples]).ravel()
    arrays = (
        np.concatenate([example.rows for example in examples]),
        np.concatenate([example.words for example in examples], dtype=np.int64),
        np.arange(len(bag_sizes)).repeat(bag_sizes),
        np.arange(len(counts)).repeat(counts),
        counts.cumsum() - counts,
    )
    return Batch(*map(torch.from_numpy, arrays))


def train(
    histories: Sequence[Sequence[Example]],
    members: int,
    recipe: Recipe,
    seed: int,
    track: Track = silent,
) -> HunkNetwork:
    """A network from scratch, not yet calibrated."""
    torch.manual_seed(seed)
    network = HunkNetwork(members)
    # The first hunks of each change, or giant changes would set the scale.
    rows = [example.rows[:4] for history in histories for example in history]
    network.fit_scaling(torch.from_numpy(np.concatenate(rows)))
    fit(network, histories, recipe, seed, track)
    return network


def fit(
    network: HunkNetwork,
    histories: Sequence[Sequence[Example]],
    recipe: Recipe,
    seed: int,
    track: Track = silent,
) -> None:
    """Each history is one repository's examples, in time order.

    Label rates differ severalfold between repositories and over the years, for reasons that are
    not in the code. So each period of each history gets an intercept, which is then thrown away.
    """
    scored = [[example for example in history if len(example.rows)] for history in histories]
    examples = [example for history in scored for example in history]
    periods = _periods(list(map(len, scored)))
    targets, weights = torch.tensor(list(map(recipe.lesson, examples))).float().unbind(2)
    intercepts = torch.zeros(int(periods[-1]) + 1, len(BLEND) + 1)  # the last is for hunks
    if recipe.intercept_rate:
        intercepts[:, :-1] = _starting_intercepts(targets, periods)
    torch.manual_seed(seed)
    steps = list(_shuffled_batches(len(examples), recipe, np.random.default_rng(seed)))
    optimiser, schedule = _optimiser(network, intercepts.requires_grad_(), recipe, len(steps))
    network.train()
    for chosen in track(steps, "Training"):
        picked = [examples[number] for number in chosen]
        batch = batch_of(picked)
        changes, hunks = network.member_logits(batch)
        offsets = intercepts[periods[chosen]]
        loss = change_loss(changes + offsets[:, :-1], targets[chosen], weights[chosen])
        loss += hunk_loss(hunks + offsets[batch.owners, -1], picked, batch)
        optimiser.zero_grad()
        torch.autograd.backward(loss / len(picked))
        optimiser.step()
        schedule.step()
    network.eval()


def _starting_intercepts(targets: torch.Tensor, periods: torch.Tensor) -> torch.Tensor:
    """From each period's rates, as a rare label would take most of the training to find its own."""
    sizes = periods.bincount()[:, None]
    sums = torch.zeros(len(sizes), targets.shape[1]).index_add(0, periods, targets)
    return ((sums + 0.3) / (sizes + 1)).logit() - _TYPICAL_LOGIT


def _periods(lengths: list[int]) -> torch.Tensor:
    periods: list[int] = []
    for length in lengths:
        first, count = max(periods, default=-1) + 1, max(1, length // _PERIOD)
        periods += [first + number * count // length for number in range(length)]
    return torch.tensor(periods)


def _optimiser(
    network: HunkNetwork, intercepts: torch.Tensor, recipe: Recipe, steps: int
) -> tuple[AdamW, OneCycleLR]:
    words = network.words.weight
    groups: list[dict[str, object]] = [
        {"params": [p for p in network.parameters() if p is not words]},
        {"params": [words], "weight_decay": recipe.word_decay},
        {"params": [intercepts], "weight_decay": 0},
    ]
    optimiser = AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
    rates = [recipe.learning_rate, recipe.word_rate, recipe.intercept_rate]
    return optimiser, OneCycleLR(optimiser, rates, max(steps + 1, 20), pct_start=0.15)


def _shuffled_batches(
    count: int, recipe: Recipe, random: np.random.Generator
) -> Iterator[np.ndarray]:
    for _ in range(recipe.epochs):
        yield from np.array_split(random.permutation(count), max(1, count // recipe.batch_size))


class Scores(NamedTuple):
    logits: np.ndarray  # of each example; -inf without logic
    hunks: list[np.ndarray]


@torch.no_grad()
def score(network: HunkNetwork, examples: Sequence[Example]) -> Scores:
    scores = Scores(np.full(len(examples), -np.inf, np.float32), [np.zeros(0)] * len(examples))
    scored = [number for number, example in enumerate(examples) if len(example.rows)]
    for start in range(0, len(scored), 512):
        chosen = scored[start : start + 512]
        batch = batch_of([examples[number] for number in chosen])
        changes, hunks = network.eval().logits(batch)
        scores.logits[chosen] = changes.numpy()
        for number, own in zip(chosen, np.split(hunks.numpy(), batch.first_rows[1:]), strict=True):
            scores.hunks[number] = own
    return scores


def calibrate(network: HunkNetwork, examples: Sequence[Example]) -> None:
    """Platt's scaling, above the measured rate among changes without logic."""
    logits = score(network, examples).logits
    labels, has_logic = np.array([example.blamed for example in examples]), np.isfinite(logits)
    floor = (labels[~has_logic].sum() + 1) / ((~has_logic).sum() + 200)
    platt = LogisticRegression().fit(logits[has_logic, None], labels[has_logic])
    slope = max(platt.coef_[0, 0], _FLATTEST)
    intercept = platt.intercept_[0] + (platt.coef_[0, 0] - slope) * logits[has_logic].mean()
    network.calibration.copy_(torch.tensor([slope, intercept, floor]))
