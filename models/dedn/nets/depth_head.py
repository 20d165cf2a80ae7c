"""Predicts log depth from frozen, standardised features. Several of these, averaged, are the second opinion."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.grid import CELLS_PER_TOKEN, enlarge, shape_of, times
from dedn.nets.layers import LEAK, Block, Context, coordinates, zero_init

TYPICAL_LOG_DEPTH = 0.9


class Standardiser(nn.Module):
    """A transformer's channels differ in size a hundredfold, which slows a head's training."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features, 1, 1))
        self.register_buffer("deviation", torch.ones(features, 1, 1))

    def fit(self, tokens: Tensor) -> None:
        self.mean.copy_(tokens.mean(0)[:, None, None])
        self.deviation.copy_(tokens.std(0)[:, None, None] + 1e-3)

    def forward(self, patches: Tensor) -> Tensor:
        copy = patches.to(torch.float32, memory_format=torch.channels_last, copy=True)
        return copy.sub_(self.mean).div_(self.deviation)


class DepthHead(nn.Module):
    def __init__(self, features: int, width: int, dropout: float = 0.25) -> None:
        super().__init__()
        self.dropout = dropout
        self.patches = nn.Conv2d(features, width, 1)
        self.place = nn.Conv2d(2, width, 1)
        self.near = Block(width, width)
        self.context = Context(width)
        self.merge = Block(width, width)
        self.coarse = zero_init(nn.Conv2d(width, 1, 1))
        self.detail = zero_init(nn.Conv2d(width, CELLS_PER_TOKEN**2, 1))

    def forward(self, patches: Tensor) -> Tensor:
        # Dropping whole channels keeps the head from recognising its few training rooms.
        keep = F.dropout(patches.new_ones(len(patches), patches.shape[1], 1, 1), self.dropout, self.training)
        hidden = self.patches(patches * keep) + self.place(coordinates(patches))
        hidden = F.leaky_relu(hidden, LEAK)
        hidden = self.context(hidden + self.near(hidden))
        hidden = hidden + self.merge(hidden)
        coarse = enlarge(self.coarse(hidden), times(shape_of(patches), CELLS_PER_TOKEN))
        return TYPICAL_LOG_DEPTH + coarse + F.pixel_shuffle(self.detail(hidden), CELLS_PER_TOKEN)
