"""What the hunk network learns from: each kind of label for a change, and blame on its hunks."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from jitguard.model.architectures import BLEND

from .examples import Example
from .network import Batch

# A target and its weight for each output of the head, in the order of BLEND.
Lesson = Callable[[Example], Sequence[tuple[float, float]]]

_NAMED_WEIGHT, _TRACKER_WEIGHT = 3, 15  # few commits have these labels
_ORDER_WEIGHT = 3


def from_each_label(example: Example) -> Sequence[tuple[float, float]]:
    """The three kinds disagree on what is defective, so each output learns its own."""
    return (
        (_blame(example), 1),
        (example.named, _NAMED_WEIGHT),
        (example.defective, _TRACKER_WEIGHT * example.tracked),
    )


def from_blame(example: Example) -> Sequence[tuple[float, float]]:
    """Where there is one kind of label, every output learns it."""
    return [(_blame(example), share) for share in BLEND.values()]


def _blame(example: Example) -> float:
    """Each step up in the evidence adds to it: a candidate, a likely one, one named by hash."""
    likely = max(example.blamed, example.weight**0.5)
    return 0.4 * (example.weight > 0) + 0.4 * likely + 0.2 * example.named


def change_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    return cross_entropy(logits, targets.expand_as(logits), weights, reduction="sum")


def hunk_loss(logits: Tensor, examples: Sequence[Example], batch: Batch) -> Tensor:
    targets = torch.from_numpy(np.concatenate([e.row_weights for e in examples])).sqrt()
    # A commit of a thousand hunks must not outweigh a thousand commits.
    damping = (batch.owners.bincount() / 16).clamp(min=1).rsqrt()[batch.owners]
    each = cross_entropy(logits, targets.expand_as(logits), damping, reduction="sum")
    return each + _ORDER_WEIGHT * _order_loss(logits, targets, batch)


def _order_loss(logits: Tensor, targets: Tensor, batch: Batch) -> Tensor:
    """Within each blamed change, the blamed hunks should hold its risk."""
    risks, nothing = logits.exp(), torch.zeros(len(logits), len(batch.first_rows))
    blame = nothing[0].scatter_reduce(0, batch.owners, targets, "amax")
    blamed = risks * targets / blame[batch.owners].clamp(min=1e-6)
    share = nothing.index_add(1, batch.owners, blamed) / nothing.index_add(1, batch.owners, risks)
    return -(blame * (share + 1e-6).log()).sum()
