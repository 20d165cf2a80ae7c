"""Many kinds of wrong depth to train on, all in log depth on the network's grid."""

import math
import random

import torch
from torch import Tensor

from dedn.data.examples import Example
from dedn.grid import enlarge, fill_holes, resize, shape_of

# How often each kind is drawn. A good model is about as accurate as the second opinion, and fails in the same places.
KINDS = {"real": 0.28, "good": 0.36, "poor": 0.18, "nearly true": 0.18}


def blur(maps: Tensor, cells: float) -> Tensor:
    height, width = shape_of(maps)
    return enlarge(resize(maps, (math.ceil(height / cells), math.ceil(width / cells))), (height, width))


def standardised(field: Tensor) -> Tensor:
    return (field - field.mean()) / (field.std() + 1e-6)


def smooth_field(like: Tensor, rng: random.Random) -> Tensor:
    octaves = [enlarge(torch.randn(1, 1, size, size + 1), shape_of(like)) * rng.random() / size for size in (2, 4, 9)]
    return standardised(torch.stack(octaves).sum(0))


def object_field(example: Example, rng: random.Random) -> Tensor:
    """Errors that follow the things in the photo: a few random channels of its last layers."""
    channels = example.patches.shape[1]
    mix = example.patches[:, rng.sample(range(channels // 2, channels), 8)].float().mean(1, keepdim=True)
    return standardised(enlarge(blur(mix, rng.uniform(1, 3)), shape_of(example.truth)))


def independent_error(example: Example, truth: Tensor, rng: random.Random) -> Tensor:
    """About 1 in size: a wrong scale, a wrong range, and smooth and object-shaped fields."""
    shape = smooth_field(truth, rng) * rng.uniform(0.2, 0.8) + object_field(example, rng) * rng.uniform(0, 0.6)
    return shape + rng.gauss(0, 0.7) + rng.gauss(-0.3, 1.1) * (truth - truth.mean())


def wrong_depth(example: Example, rng: random.Random) -> Tensor:
    truth = fill_holes(example.truth)
    kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
    model = rng.choices(list(example.predictions), [3 if name == "meter" else 1 for name in example.predictions])[0]
    prediction = example.predictions[model]
    real = blur(prediction - truth, rng.uniform(2, 6))
    own = independent_error(example, truth, rng)
    if kind == "real":
        # These models have seen the training rooms, and do worse in new ones.
        return prediction + real * rng.uniform(0, 0.5) + own * rng.uniform(0, 0.06)
    shared = blur(example.opinion - truth, rng.uniform(2, 6))
    if kind == "good":
        error = shared * rng.uniform(0.2, 0.75) + real * rng.uniform(0, 0.5) + own * rng.uniform(0.05, 0.13)
    elif kind == "poor":
        error = shared * rng.uniform(0, 0.8) + real * rng.uniform(0, 1.2) + own * rng.uniform(0.08, 0.3)
    else:
        error = (shared * rng.random() + real * rng.random() + own * 0.1) * max(rng.uniform(-0.2, 0.3), 0)
    # Sharp maps come in every quality, or the network would learn that sharp means right.
    sharp = rng.random() < (0.75 if kind == "nearly true" else 0.33)
    return truth + error if sharp else blur(truth + error, rng.uniform(1.3, 5))
