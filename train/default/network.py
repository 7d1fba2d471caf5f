"""The hunk NNR: a small network scores each hunk, and a head corrects the sum of their risks."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from jitguard.features.context import CHANGE_INPUTS
from jitguard.features.hunks import BAGS, INPUTS
from jitguard.features.words import BUCKETS

_WORD_WIDTH = 8
_WIDTHS = 64, 32
_HEAD_WIDTH = 32
_CLIP = 5.0  # standard deviations


class Batch(NamedTuple):
    rows: Tensor  # hunks x INPUTS
    words: Tensor  # buckets
    bags: Tensor  # for each word: its hunk * len(BAGS) + its bag
    owners: Tensor  # for each hunk, its change
    first_rows: Tensor  # for each change, its first hunk


class Member(nn.Module):
    """One network of the ensemble. It gives logits, for changes and for hunks."""

    def __init__(self, dropout: float = 0.1, word_dropout: float = 0.3) -> None:
        super().__init__()
        self.words = nn.Embedding(BUCKETS, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.02)
        self.word_dropout = nn.Dropout(word_dropout)
        self.body = nn.Sequential(
            nn.Linear(len(INPUTS) + len(BAGS) * _WORD_WIDTH, _WIDTHS[0]),
            nn.Tanh(),
            nn.Dropout(dropout),
            nn.Linear(*_WIDTHS),
            nn.ReLU(),
        )
        self.risk = nn.Linear(_WIDTHS[1], 1)
        nn.init.constant_(self.risk.bias, -3.5)
        self.head = nn.Sequential(
            nn.Linear(1 + _WIDTHS[1] + len(CHANGE_INPUTS), _HEAD_WIDTH),
            nn.Tanh(),
            nn.Linear(_HEAD_WIDTH, 1),
        )

    def forward(self, scaled: Tensor, batch: Batch, bag_weights: Tensor) -> tuple[Tensor, Tensor]:
        bags = _sum_by(self.words(batch.words), batch.bags, bag_weights.shape[0]) * bag_weights
        words = self.word_dropout(bags.reshape(-1, len(BAGS) * _WORD_WIDTH))
        hidden = self.body(torch.cat([scaled, words], 1))
        hunk_logits = self.risk(hidden).clamp(-15, 8)
        risks = hunk_logits.exp()
        sums = _sum_by(
            torch.cat([risks, risks * hidden], 1), batch.owners, batch.first_rows.shape[0]
        )
        total = sums[:, :1].log()
        change = scaled[batch.first_rows, -len(CHANGE_INPUTS) :]
        correction = self.head(torch.cat([total / 2 + 1, sums[:, 1:] / sums[:, :1], change], 1))
        return (total + correction)[:, 0], hunk_logits[:, 0]


class HunkNetwork(nn.Module):
    """Scaling, the members' mean and calibration: all that the ONNX graph holds."""

    mean: Tensor
    spread: Tensor
    calibration: Tensor  # slope, intercept, and the rate among changes without logic

    def __init__(self, members: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(len(INPUTS)))
        self.register_buffer("spread", torch.ones(len(INPUTS)))
        self.register_buffer("calibration", torch.tensor([1.0, 0.0, 0.0]))
        self.members = nn.ModuleList(Member() for _ in range(members))

    def fit_scaling(self, rows: Tensor) -> None:
        spread, mean = torch.std_mean(rows.log1p(), 0)
        self.mean.copy_(mean)
        self.spread.copy_(spread.clamp(min=0.3))  # a rare token must not become a giant input

    def prepare(self, batch: Batch) -> tuple[Tensor, Batch, Tensor]:
        scaled = ((batch.rows.log1p() - self.mean) / self.spread).clamp(-_CLIP, _CLIP)
        ones = torch.ones_like(batch.bags, dtype=scaled.dtype)[:, None]
        sizes = _sum_by(ones, batch.bags, batch.rows.shape[0] * len(BAGS))
        return scaled, batch, (sizes + 1).rsqrt()

    def logits(self, batch: Batch) -> tuple[Tensor, Tensor]:
        prepared = self.prepare(batch)
        changes, hunks = zip(*(member(*prepared) for member in self.members), strict=True)
        return torch.stack(changes).mean(0), torch.stack(hunks).mean(0)

    def calibrated(self, logits: Tensor) -> Tensor:
        slope, intercept, floor = self.calibration.unbind()
        return floor + (1 - floor) * torch.sigmoid(slope * logits + intercept)

    def forward(self, rows: Tensor, words: Tensor, bags: Tensor) -> tuple[Tensor, Tensor]:
        """One change's probability, and its hunks' risks."""
        owners = torch.zeros_like(rows[:, 0], dtype=torch.int64)
        change, hunks = self.logits(Batch(rows, words, bags, owners, owners[:1]))
        return self.calibrated(change), hunks.exp()


def _sum_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    sums = values.new_zeros((count, values.shape[1]))
    return sums.scatter_add(0, groups[:, None].expand_as(values), values)
