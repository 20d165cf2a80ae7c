"""The detector's output: a logistic distribution over ln(truth / prediction) at each cell."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

LEAST_SCALE = 0.012  # about a depth sensor's own noise
TYPICAL_LOG_SCALE = -2.8


class Belief(NamedTuple):
    centre: Tensor
    scale: Tensor

    def loss(self, target: Tensor) -> Tensor:
        """Likelihood, plus absolute error so that the hard cells still count. Missing truth weighs nothing."""
        known = target.isfinite()
        miss = (target.nan_to_num(0) - self.centre).abs()
        z = miss / self.scale
        cost = z + 2 * F.softplus(-z) + self.scale.log() + 8 * miss
        return (cost * known).sum() / known.sum().clamp_min(1)


def to_scale(raw: Tensor) -> Tensor:
    return LEAST_SCALE + torch.exp((raw + TYPICAL_LOG_SCALE).clamp_max(1))
