"""Frames as training sees them: varied, on the verdict's grid, and with the photo encoder already run."""

import math
import random
import zlib
from dataclasses import dataclass, field, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.data.frames import Frame
from dedn.grid import FINE_CELLS_PER_TOKEN, enlarge, resize, resize_valid, shape_of, times, token_grid
from dedn.nets.photo_encoder import PhotoEncoder

FOLDS = 4
VARIANTS = 4
CLOSE_UP = -1  # a variant that the second opinion never trains on, so that it shows how that fails on a strange photo
PROPORTIONS = 4 / 3  # of every training photo, so that any of them can share a batch
GREY = 0.08  # of the varied photos lose their colour


@dataclass(frozen=True)
class Example:
    """Its maps are in log depth, as if the photo had been taken through the usual lens."""

    name: str
    scene: str
    patches: Tensor  # half precision, to keep thousands in memory
    photo: Tensor
    truth: Tensor  # NaN where missing
    predictions: dict[str, Tensor]  # real models'
    lens: float = 0.0  # ln(focal length / the usual one); adding it to a map gives metres
    errors: dict[str, Tensor] = field(default_factory=dict)  # of current models: truth − prediction, at points
    # Empty until the heads, the projection and the familiar scenes are fitted.
    opinion: Tensor = field(default_factory=Tensor)  # from the head that never saw this scene, on that head's grid
    projected: Tensor = field(default_factory=Tensor)
    strangeness: float = 0.0  # against the scenes that the same head saw

    @property
    def fold(self) -> int:
        return fold_of(self.scene)


@dataclass(frozen=True)
class Variation:
    flip: bool = False
    zoom: float = 1.0
    centre: tuple[float, float] = (0.5, 0.5)

    @staticmethod
    def draw(variant: int, rng: random.Random) -> "Variation":
        """Variant 0 is the frame itself. Odd ones are flipped, and those from 2 on are zoomed."""
        zoom = 1 + 0.6 * rng.random() ** 1.5 if variant >= 2 else 1.0
        zoom = rng.uniform(1.6, 4) if variant == CLOSE_UP else zoom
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


def in_proportion(image: Tensor) -> Tensor:
    """Cuts the top and the bottom off a photo that is taller than the rest."""
    height, width = shape_of(image)
    spare = max(height - round(width / PROPORTIONS), 0) // 2
    return image[..., spare : height - spare, :]


def vary(encoder: PhotoEncoder, frame: Frame, variant: int) -> Example:
    rng = random.Random(f"{frame.name}/{variant}")
    variation = Variation.draw(variant, rng)
    whole = in_proportion(frame.photo())
    lens = frame.camera.lens(shape_of(whole))
    photo = jitter_colours(variation.crop(whole), rng) if variant else whole
    if variant and rng.random() < GREY:
        photo = photo.mean(1, keepdim=True).expand_as(photo)
    grid = token_grid(*shape_of(whole))
    cells = times(grid, FINE_CELLS_PER_TOKEN)

    def on_grid(log_depth: Tensor) -> Tensor:
        return resize_valid(variation.follow(in_proportion(log_depth)), cells, 0.5) - lens

    truth = frame.log_depth("truth")
    maps = frame.predictions(truth)
    # Shrunk twice, a current model's edges would look softer than they do to the product.
    finest = F.interpolate(truth, scale_factor=2, mode="nearest") if frame.current_models() else None
    crisp = maps if finest is None else frame.predictions(finest)
    predictions = {model: on_grid(depth) for model, depth in crisp.items()}
    errors = {model: variation.crop(in_proportion(truth - maps[model])) for model in frame.current_models()}
    errors = {model: F.interpolate(error, cells, mode="nearest-exact") for model, error in errors.items()}
    patches, colours = encoder(photo, grid).half(), resize(photo, cells).half()
    zoomed_lens = lens + math.log(variation.zoom)
    return Example(frame.name, frame.scene, patches, colours, on_grid(truth), predictions, zoomed_lens, errors)


def with_prediction(example: Example, variant: int, model: str, prediction: Tensor) -> Example:
    """Adds one more model's log depth for the whole frame, varied as the example was."""
    variation = Variation.draw(variant, random.Random(f"{example.name}/{variant}"))
    cells = shape_of(example.truth)
    varied = resize(variation.follow(enlarge(prediction, cells)), cells)
    return replace(example, predictions=example.predictions | {model: varied})
