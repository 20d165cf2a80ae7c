"""The two encoders' features at the decoder's three levels: fine (the grid), middle (half) and coarse (a quarter)."""

import torch
from torch import Tensor, nn

from dedn.nets.depth_head import TYPICAL_LOG_DEPTH
from dedn.nets.layers import Block, Context, double, local_mean

LEVEL_WIDTHS = (8, 16, 32)
Levels = tuple[Tensor, Tensor, Tensor]


class PhotoProjection(nn.Module):
    """The photo tokens' leading principal components. Being fixed, they cannot learn the training rooms by heart."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.components = nn.Conv2d(features, sum(LEVEL_WIDTHS), 1).requires_grad_(False)

    def fit(self, tokens: Tensor) -> None:
        """Of the four tapped layers, the first feeds the fine level, the second the middle, and the rest the coarse."""
        tap = tokens.shape[1] // 4
        blocks = []
        for part, width in zip(tokens.split([tap, tap, 2 * tap], 1), LEVEL_WIDTHS, strict=True):
            variances, directions = torch.linalg.eigh(part.T.cov())
            leading = directions[:, -width:]
            # An eigenvector's sign is arbitrary, and a resumed run must find the same one.
            blocks.append((leading * leading.sum(0).sign() / variances[-width:].sqrt()).T)
        weight = torch.block_diag(*blocks)
        self.components.load_state_dict({"weight": weight[..., None, None], "bias": -weight @ tokens.mean(0)})

    def forward(self, patches: Tensor) -> Tensor:
        return self.components(patches)


def photo_levels(projected: Tensor) -> Levels:
    fine, middle, coarse = projected.split(list(LEVEL_WIDTHS), 1)
    return double(fine, 4), double(middle), coarse


class DepthEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = LEVEL_WIDTHS
        self.fine = Block(2, fine)
        self.middle = Block(fine, middle, stride=2)
        self.coarse = Block(middle, coarse, stride=2)
        self.context = Context(coarse)

    def forward(self, log_depth: Tensor) -> Levels:
        relief = torch.tanh(10 * (log_depth - local_mean(log_depth, 5)))
        fine = self.fine(log_depth - TYPICAL_LOG_DEPTH, relief)
        middle = self.middle(fine)
        return fine, middle, self.context(self.coarse(middle))
