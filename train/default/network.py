"""The hunk NNR: a small network scores each hunk, and a head corrects the sum of their risks.

The members of the ensemble run as one stack along a first axis, so the graph is as short as one
member's, and loads and runs about as quickly.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from jitguard.features.context import CHANGE_INPUTS
from jitguard.features.hunks import BAGS, INPUTS
from jitguard.features.words import BUCKETS
from jitguard.model.architectures import (
    BLEND,
    CLIP,
    HEAD_WIDTH,
    HUNK_WIDTHS,
    LOGIT_RANGE,
    WORD_WIDTH,
)
from jitguard.model.bounds import bounds_of

_SHARES = torch.tensor(list(BLEND.values()))
_LIMIT_COLUMNS, _SUMS, _SLACK = map(torch.from_numpy, bounds_of(INPUTS))


class Batch(NamedTuple):
    rows: Tensor  # hunks x INPUTS
    words: Tensor  # buckets
    bags: Tensor  # for each word: its hunk * len(BAGS) + its bag
    owners: Tensor  # for each hunk, its change
    first_rows: Tensor  # for each change, its first hunk


class Layer(nn.Module):
    """A linear layer for each member."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        reach = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-reach, reach))
        self.bias = nn.Parameter(torch.empty(members, 1, outputs).uniform_(-reach, reach))

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs @ self.weight + self.bias


class HunkNetwork(nn.Module):
    """Scaling, the members and calibration: all that the ONNX graph holds."""

    mean: Tensor
    spread: Tensor
    calibration: Tensor  # slope, intercept, and the rate among changes without logic

    def __init__(self, members: int) -> None:
        super().__init__()
        self.members = members
        self.register_buffer("mean", torch.zeros(len(INPUTS)))
        self.register_buffer("spread", torch.ones(len(INPUTS)))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0, 0.0]))
        self.words = nn.Embedding(BUCKETS, WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.02)
        self.word_dropout = nn.Dropout(0.3)
        self.body = nn.Sequential(
            Layer(members, len(INPUTS) + len(BAGS) * WORD_WIDTH, HUNK_WIDTHS[0]),
            nn.Tanh(),
            Layer(members, *HUNK_WIDTHS),
            nn.ReLU(),
        )
        self.risk = Layer(members, HUNK_WIDTHS[1], 1)
        nn.init.constant_(self.risk.bias, -3.5)
        self.head = nn.Sequential(
            Layer(members, 1 + HUNK_WIDTHS[1] + len(CHANGE_INPUTS), HEAD_WIDTH),
            nn.Tanh(),
            Layer(members, HEAD_WIDTH, len(BLEND)),
        )

    def fit_scaling(self, rows: Tensor) -> None:
        spread, mean = torch.std_mean(_bounded(rows).log1p(), 0)
        self.mean.copy_(mean)
        self.spread.copy_(spread.clamp(min=0.3))  # a rare token must not become a giant input

    def member_logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """By member, change and kind of label; and by member and hunk."""
        logits, summands, totals = self._hunks(batch.rows, batch.words, batch.bags)
        sums = summands.new_zeros((self.members, len(batch.first_rows), summands.shape[2]))
        sums = sums.index_add(1, batch.owners, summands)
        return self._changes(sums, totals[batch.first_rows]), logits[:, :, 0]

    def logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        changes, hunks = self.member_logits(batch)
        return _blended(changes), hunks.mean(0)

    def calibrated(self, logits: Tensor) -> Tensor:
        slope, intercept, floor = self.calibration.chunk(3)
        return floor + (1 - floor) * torch.sigmoid(slope * logits + intercept)

    def forward(self, rows: Tensor, words: Tensor, bags: Tensor) -> tuple[Tensor, Tensor]:
        """One change's probability, and its hunks' risks."""
        logits, summands, totals = self._hunks(rows, words, bags)
        change = self._changes(summands.sum(1, keepdim=True), totals[:1])
        return self.calibrated(_blended(change)), logits.mean((0, 2)).exp()

    def _hunks(self, rows: Tensor, words: Tensor, bags: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each hunk's logit, what it adds to its change, and its scaled CHANGE_INPUTS."""
        scaled = ((_bounded(rows).log1p() - self.mean) / self.spread).clamp(-CLIP, CLIP)
        meanings = self._bag_meanings(words, bags, rows.shape[0] * len(BAGS))
        hidden = self.body(torch.cat([scaled, self.word_dropout(meanings)], 1))
        logits = self.risk(hidden).clamp(*LOGIT_RANGE)
        risks = logits.exp()
        return logits, torch.cat([risks, risks * hidden], 2), scaled[:, -len(CHANGE_INPUTS) :]

    def _bag_meanings(self, words: Tensor, bags: Tensor, count: int) -> Tensor:
        vectors = self.words(words)
        counted = torch.cat([vectors, torch.ones_like(vectors[:, :1])], 1)
        sums = counted.new_zeros((count, WORD_WIDTH + 1))
        sums = sums.scatter_add(0, bags[:, None].expand_as(counted), counted)
        return (sums[:, :-1] / (sums[:, -1:] + 1).sqrt()).reshape(-1, len(BAGS) * WORD_WIDTH)

    def _changes(self, sums: Tensor, totals: Tensor) -> Tensor:
        risk = sums[:, :, :1]
        totals = totals + torch.zeros(self.members, 1, 1)  # a copy for each member
        evidence = torch.cat([risk.log() / 2 + 1, sums[:, :, 1:] / risk, totals], 2)
        correction: Tensor = self.head(evidence)
        return risk.log() + correction


def _blended(changes: Tensor) -> Tensor:
    return changes.mean(0) @ _SHARES


def _bounded(rows: Tensor) -> Tensor:
    return rows.minimum(rows.index_select(1, _LIMIT_COLUMNS) @ _SUMS + _SLACK)
