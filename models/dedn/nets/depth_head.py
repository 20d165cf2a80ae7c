"""Predicts log depth from frozen features. Several of these, averaged, are the second opinion."""

import torch.nn.functional as F
from torch import Tensor, nn

from dedn.grid import CELLS_PER_TOKEN, enlarge, shape_of, times
from dedn.nets.layers import LEAK, Block, Context, coordinates, zero_init

TYPICAL_LOG_DEPTH = 0.9


class DepthHead(nn.Module):
    def __init__(self, features: int, width: int, dropout: float = 0.2) -> None:
        super().__init__()
        self.dropout = dropout
        self.patches = nn.Conv2d(features, width, 1)
        self.summary = nn.Conv2d(features, width, 1)
        self.place = nn.Conv2d(2, width, 1)
        self.near = Block(width, width)
        self.context = Context(width)
        self.merge = Block(width, width)
        self.coarse = zero_init(nn.Conv2d(width, 1, 1))
        self.detail = zero_init(nn.Conv2d(width, CELLS_PER_TOKEN**2, 1))

    def forward(self, patches: Tensor, summary: Tensor) -> Tensor:
        # Dropping whole channels keeps the head from recognising its few training rooms.
        keep = F.dropout(patches.new_ones(len(patches), patches.shape[1], 1, 1), self.dropout, self.training)
        summary = F.dropout(summary, 2 * self.dropout, self.training)[..., None, None]
        hidden = self.patches(patches * keep) + self.summary(summary) + self.place(coordinates(patches))
        hidden = F.leaky_relu(hidden, LEAK)
        hidden = self.context(hidden + self.near(hidden))
        hidden = hidden + self.merge(hidden)
        coarse = enlarge(self.coarse(hidden), times(shape_of(patches), CELLS_PER_TOKEN))
        return TYPICAL_LOG_DEPTH + coarse + F.pixel_shuffle(self.detail(hidden), CELLS_PER_TOKEN)
