"""Weighs the plane sweeps against the verdict of the photo alone. It sees no photo, so it carries to new rooms."""

import torch
from torch import Tensor, nn

from dedn.nets.belief import TYPICAL_LOG_SCALE, Belief, to_scale
from dedn.nets.layers import Block, Context, double, zero_init
from dedn.sweep import CHANNELS_PER_POOL, POOLS

CANDIDATES = 2 + 2 * len(POOLS)


class SweepFusion(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        clues = CANDIDATES + 2 * len(POOLS) * (CHANNELS_PER_POOL - 1) + 1
        self.fine = Block(clues, 24, size=1)
        self.to_middle = Block(24, 24, stride=2)
        self.to_coarse = Block(24, 32, stride=2)
        self.context = Context(32)
        self.middle = Block(32 + 24, 16)
        self.merge = Block(16 + 24, 24, size=1)
        self.output = zero_init(nn.Conv2d(24, CANDIDATES + 1, 1))

    def forward(self, prior: Belief, gap: Tensor, around_prediction: Tensor, around_opinion: Tensor) -> Belief:
        """Picks among the prior, the prediction itself, and each pool of both sweeps. `gap` is opinion − prediction."""
        sweeps = torch.cat([around_prediction, around_opinion], 1).unflatten(1, (-1, CHANNELS_PER_POOL))
        offset, deviation, best, own = sweeps.unbind(2)
        candidates = torch.cat(
            [prior.centre, torch.zeros_like(gap), offset[:, : len(POOLS)], offset[:, len(POOLS) :] + gap], 1
        )
        # Distances alone, since a sweep is no more often right on one side.
        from_prior = (candidates[:, 1:] - prior.centre).abs()
        between_sweeps = (candidates[:, 1 + len(POOLS)] - candidates[:, -1]).abs()[:, None]
        distances = torch.cat([from_prior, between_sweeps, deviation], 1)
        doubt = prior.scale.log() - TYPICAL_LOG_SCALE
        fine = self.fine((distances + 0.02).log() + 2, 3 * best, 6 * (best - own), doubt)
        middle = self.to_middle(fine)
        middle = self.middle(double(self.context(self.to_coarse(middle))), middle)
        votes, raw_scale = self.output(self.merge(double(middle), fine)).split([CANDIDATES, 1], 1)
        # A surer prior gets more votes, even one surer than any in training, as after a fit to the user's model.
        votes = torch.cat([votes[:, :1] - 2 * doubt, votes[:, 1:]], 1)
        return Belief((votes.softmax(1) * candidates).sum(1, keepdim=True), to_scale(raw_scale))
