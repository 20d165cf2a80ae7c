"""The three classes at a fixed threshold, and the loss that weighs them."""

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.paper.network import CORRECT, OVER, UNDER


def true_classes(prediction: Tensor, truth: Tensor, threshold: float) -> Tensor:
    """From log depth: a channel for each class, with 1 in the pixel's own, and in none where the truth is missing."""
    error = prediction.exp() - truth.exp()
    masks = {UNDER: error < -threshold, CORRECT: error.abs() <= threshold, OVER: error > threshold}
    return torch.cat([masks[index] for index in sorted(masks)], 1).float()


def class_weights(counts: Tensor) -> Tensor:
    """Inverse to each class's count of pixels, and 1 on average over those pixels."""
    return counts.sum() / (len(counts) * counts.clamp_min(1))


def weighted_loss(logits: Tensor, classes: Tensor, weights: Tensor) -> Tensor:
    """Each sigmoid's cross-entropy. A pixel has its class's weight, so one with no truth has none."""
    pixels = (classes * weights.view(1, -1, 1, 1)).sum(1, keepdim=True)
    return F.binary_cross_entropy_with_logits(logits, classes, pixels, reduction="sum") / classes.sum().clamp_min(1)
