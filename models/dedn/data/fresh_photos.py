"""The training photos, held on a device and varied anew for every batch, so that no two batches are alike."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.data.examples import GREY, PROPORTIONS, fold_of, in_proportion
from dedn.data.frames import Frame
from dedn.grid import Shape, resize, resize_valid, shape_of, times
from dedn.nets.layers import local_mean

PHOTO, TRUTH = (420, 560), (210, 280)
FRAMES_PER_SCENE = 30  # a long video of one place counts for no more than so many
MOST = {"zoom": 1.6, "roll": 0.16, "stretch": 0.08, "noise": 0.025}


class Batch(NamedTuple):
    photos: Tensor
    truth: Tensor  # in log depth, as through the usual lens, and NaN where missing
    folds: Tensor


def between(low: float, high: float, like: Tensor) -> Tensor:
    """One number for each of a batch."""
    return low + (high - low) * torch.rand(len(like), 1, 1, 1, device=like.device)


def sometimes(share: float, like: Tensor) -> Tensor:
    return between(0, 1, like) < share


def read(frame: Frame) -> tuple[Tensor, Tensor]:
    photo = in_proportion(frame.photo())
    truth = in_proportion(frame.log_depth("truth")) - frame.camera.lens(shape_of(photo))
    return (255 * resize(photo, PHOTO)).round().byte(), resize_valid(truth, TRUTH, 0.5)


def framing(like: Tensor) -> tuple[Tensor, Tensor]:
    """Affine maps that flip, roll, stretch and zoom, none of which changes a scene's shape, and the zooms."""
    zoom = 1 + (MOST["zoom"] - 1) * between(0, 1, like) ** 1.5
    roll = MOST["roll"] * between(-1, 1, like) * sometimes(0.6, like)
    stretch = (MOST["stretch"] * between(-1, 1, like)).exp()
    across, down = (2.0 * sometimes(0.5, like) - 1) * stretch / zoom, 1 / stretch / zoom
    left, top = (between(-1, 1, like) * (1 - 1 / zoom) for _ in range(2))
    cos, sin = roll.cos(), roll.sin()
    rows = [cos * across, -sin * down / PROPORTIONS, left, sin * across * PROPORTIONS, cos * down, top]
    return torch.cat(rows, 1).view(-1, 2, 3), zoom


def reframed(maps: Tensor, affine: Tensor, shape: Shape, outside: str) -> Tensor:
    places = F.affine_grid(affine, [*maps.shape[:2], *shape], align_corners=False)
    return F.grid_sample(maps, places, padding_mode=outside, align_corners=False)


def as_by_other_cameras(photos: Tensor) -> Tensor:
    vivid = photos.mean(1, keepdim=True).lerp(photos, between(0.5, 1.4, photos) * ~sometimes(GREY, photos))
    gains = torch.cat([between(0.88, 1.12, photos) for _ in range(3)], 1) * between(0.7, 1.25, photos)
    toned = (vivid * gains).clamp(0, 1) ** between(-0.35, 0.35, photos).exp()
    focused = toned.lerp(local_mean(toned, 3), between(-0.8, 1, photos) * sometimes(0.5, photos))
    return (focused + torch.randn_like(focused) * MOST["noise"] * between(0, 1, photos) ** 3).clamp(0, 1)


class FreshPhotos:
    def __init__(self, frames: list[Frame], device: torch.device) -> None:
        with ThreadPoolExecutor() as threads:
            photos, truths = zip(*threads.map(read, frames), strict=True)
        self.photos, self.truths = torch.cat(photos).to(device), torch.cat(truths).to(device)
        counts = Counter(frame.scene for frame in frames)
        self.weights = torch.tensor([min(FRAMES_PER_SCENE / counts[f.scene], 1.0) for f in frames], device=device)
        self.folds = torch.tensor([fold_of(frame.scene) for frame in frames], device=device)

    def draw(self, size: int, pixels: Shape, cells: Shape) -> Batch:
        chosen = torch.multinomial(self.weights, size, replacement=True)
        affine, zoom = framing(chosen)
        # Both are sampled finer than they are needed, and then averaged.
        photos = reframed(self.photos[chosen] / 255, affine, (3 * pixels[0] // 2, 3 * pixels[1] // 2), "reflection")
        truth = self.truths[chosen]
        known = reframed(torch.cat([truth.nan_to_num(0), truth.isfinite()], 1), affine, times(cells, 2), "zeros")
        sums, weights = F.avg_pool2d(known, 2).chunk(2, 1)
        # A zoomed photo looks like one taken from nearer by the same camera.
        truth = torch.where(weights > 0.5, sums / weights, torch.nan) - zoom.log()
        return Batch(as_by_other_cameras(resize(photos, pixels)), truth, self.folds[chosen])
