"""Frames as training sees them: varied, on the network's grid, and with the photo encoder already run."""

import math
import random
import zlib
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from dedn.data.frames import Frame
from dedn.grid import CELLS_PER_TOKEN, enlarge, resize, resize_valid, shape_of, times, token_grid
from dedn.nets.photo_encoder import PhotoEncoder

FOLDS = 4
VARIANTS = 4


@dataclass(frozen=True)
class Example:
    name: str
    fold: int
    patches: Tensor  # half precision, to keep thousands in memory
    photo: Tensor
    truth: Tensor  # log depth, NaN where missing
    predictions: dict[str, Tensor]  # real models' log depth
    # Empty until the heads and the projection are fitted.
    opinion: Tensor = field(default_factory=Tensor)  # from the head that never saw this scene
    projected: Tensor = field(default_factory=Tensor)


@dataclass(frozen=True)
class Variation:
    flip: bool = False
    zoom: float = 1.0
    centre: tuple[float, float] = (0.5, 0.5)

    @staticmethod
    def draw(variant: int, rng: random.Random) -> "Variation":
        """Variant 0 is the frame itself. Odd ones are flipped, and those from 2 on are zoomed."""
        zoom = 1 + 0.6 * rng.random() ** 1.5 if variant >= 2 else 1.0
        return Variation(variant % 2 == 1, zoom, (rng.random(), rng.random()))

    def follow(self, log_depth: Tensor) -> Tensor:
        """A zoomed photo looks like one taken from nearer by the same camera."""
        return self.crop(log_depth) - math.log(self.zoom)

    def crop(self, image: Tensor) -> Tensor:
        height, width = shape_of(image)
        rows, columns = round(height / self.zoom), round(width / self.zoom)
        top, left = round((height - rows) * self.centre[0]), round((width - columns) * self.centre[1])
        cropped = image[..., top : top + rows, left : left + columns]
        return cropped.flip(-1) if self.flip else cropped


def fold_of(scene: str) -> int:
    return zlib.crc32(scene.encode()) % FOLDS


def jitter_colours(photo: Tensor, rng: random.Random) -> Tensor:
    grey = photo.mean(1, keepdim=True)
    gains = torch.tensor([rng.uniform(0.88, 1.12) for _ in range(3)]).view(1, 3, 1, 1) * rng.uniform(0.75, 1.2)
    return (grey.lerp(photo, rng.uniform(0.6, 1.3)) * gains).clamp(0, 1) ** rng.uniform(0.75, 1.3)


def make_example(
    encoder: PhotoEncoder, name: str, fold: int, photo: Tensor, truth: Tensor, predictions: dict[str, Tensor]
) -> Example:
    grid = token_grid(*shape_of(photo))
    cells = times(grid, CELLS_PER_TOKEN)
    patches = encoder(photo, grid)
    on_grid = {model: resize_valid(depth, cells) for model, depth in predictions.items()}
    return Example(name, fold, patches.half(), resize(photo, cells), resize_valid(truth, cells, 0.5), on_grid)


def vary(encoder: PhotoEncoder, frame: Frame, variant: int) -> Example:
    rng = random.Random(f"{frame.name}/{variant}")
    variation = Variation.draw(variant, rng)
    photo = variation.crop(frame.photo())
    photo = jitter_colours(photo, rng) if variant else photo
    truth = frame.log_depth("truth")
    predictions = {"meter": variation.follow(enlarge(frame.log_depth("pred-meter"), shape_of(truth)))}
    return make_example(encoder, frame.name, fold_of(frame.scene), photo, variation.follow(truth), predictions)


def with_prediction(example: Example, variant: int, model: str, prediction: Tensor) -> Example:
    """Adds one more model's log depth for the whole frame, varied as the example was."""
    variation = Variation.draw(variant, random.Random(f"{example.name}/{variant}"))
    cells = shape_of(example.truth)
    varied = resize(variation.follow(enlarge(prediction, times(cells, 2))), cells)
    return replace(example, predictions=example.predictions | {model: varied})
