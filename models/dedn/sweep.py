"""The plane sweep: how far other views say that a guess at the depth is off. It has no learned weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.data.camera import Camera
from dedn.grid import SWEEP_PIXELS_PER_CELL, Shape, enlarge, resize, shape_of, times

OFFSETS = torch.linspace(-0.6, 0.6, 49).view(-1, 1, 1, 1)  # in log depth, around the guess
NOISE_VARIANCE = (1.5 / 255) ** 2  # a wall flatter than this correlates with nothing
EDGE = 1 + 1e-5  # a rectified pair's first and last rows land exactly on the border
PRIOR_DEVIATION = 0.3
# From coarse to fine: a pool's radius in cells, and the weight of its score. The first spans the whole image.
POOLS = ((1024, 10.0), (9, 20.0), (3, 15.0), (1, 8.0))
CHANNELS_PER_POOL = 4
CHANNELS = len(POOLS) * CHANNELS_PER_POOL


@dataclass(frozen=True)
class SweepView:
    grey: Tensor  # 1 × 1 × H × W, from −0.5 to 0.5
    camera: Camera

    @staticmethod
    def of(photo: Tensor, camera: Camera, cells: Shape) -> "SweepView":
        shape = times(cells, SWEEP_PIXELS_PER_CELL)
        return SweepView(resize(photo, shape).mean(1, keepdim=True) - 0.5, camera.resized(shape))


def window_mean(pixels: Tensor) -> Tensor:
    """The mean about each cell, over two cells' width: weights ¼, ½, ¼ each way, with the border repeated."""
    cells = F.pad(F.avg_pool2d(pixels, SWEEP_PIXELS_PER_CELL), (1, 1, 1, 1), mode="replicate")
    rows = (cells[..., :-2] + cells[..., 2:]) / 4 + cells[..., 1:-1] / 2
    return (rows[..., :-2, :] + rows[..., 2:, :]) / 4 + rows[..., 1:-1, :] / 2


def match_scores(view: SweepView, partner: SweepView, guess: Tensor) -> Tensor:
    """Steps × 1 × h × w: normalised cross-correlation less its mean over the steps, so that 0 is no evidence."""
    rays, offset = view.camera.projection_into(partner.camera)
    shift = offset * (-enlarge(guess, shape_of(view.grey))[0]).exp()
    half_size = torch.tensor([partner.camera.width - 1, partner.camera.height - 1]).view(2, 1, 1) / 2
    mean = window_mean(view.grey)
    variance = window_mean(view.grey**2) - mean**2 + NOISE_VARIANCE
    correlations, in_view = [], []
    for steps in OFFSETS.split(4):  # a few at a time stay in the processor's cache
        points = rays + shift * (-steps).exp()
        where = points[:, :2] / (points[:, 2:].clamp_min(1e-6) * half_size) - 1
        seen = (points[:, 2:] > 1e-6) & (where[:, :1].abs() <= EDGE) & (where[:, 1:].abs() <= EDGE)
        sources = partner.grey.expand(len(steps), -1, -1, -1)
        warped = F.grid_sample(sources, where.permute(0, 2, 3, 1), padding_mode="border", align_corners=True)
        warped_mean = window_mean(warped)
        warped_variance = window_mean(warped**2) - warped_mean**2 + NOISE_VARIANCE
        covariance = window_mean(warped * view.grey) - warped_mean * mean
        correlations.append(covariance / (variance * warped_variance).sqrt())
        in_view.append((2 * window_mean(seen.float()) - 1).clamp_min(0))
    correlation, weight = torch.cat(correlations), torch.cat(in_view)
    return weight * (correlation - (weight * correlation).sum(0) / (weight.sum(0) + 1e-3))


def box_mean(maps: Tensor, radius: int) -> Tensor:
    """The mean over the cells within `radius` each way that lie inside the map."""

    def band(length: int) -> Tensor:
        near = ((torch.arange(length)[:, None] - torch.arange(length)).abs() <= radius).float()
        return near / near.sum(1, keepdim=True)

    return band(maps.shape[-2]) @ maps @ band(maps.shape[-1]).T


def summarise(scores: Tensor) -> Tensor:
    """For each pool: the expected offset, its deviation, the best score, and the guess's own score."""
    logits = -0.5 * (OFFSETS / PRIOR_DEVIATION) ** 2
    channels = []
    for radius, weight in POOLS:
        pooled = box_mean(scores, radius)
        logits = logits + weight * pooled  # each pool keeps what the coarser ones found
        belief = logits.softmax(0)
        expected = (belief * OFFSETS).sum(0)
        deviation = (belief * (OFFSETS - expected) ** 2).sum(0).sqrt()
        channels += [expected, deviation, pooled.amax(0), pooled[len(OFFSETS) // 2]]
    return torch.cat(channels)[None]


def sweep(view: SweepView, partners: Sequence[SweepView], guess: Tensor) -> Tensor:
    """1 × CHANNELS × h × w, for a guess in log depth on the grid."""
    return summarise(torch.stack([match_scores(view, partner, guess) for partner in partners]).mean(0))
