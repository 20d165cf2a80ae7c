"""The maps that the judge trains on: real ones, and made ones of every quality, each with its true errors."""

import math
import random
from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.data.examples import Example
from dedn.data.wrong_depth import blur, independent_error, object_field, smooth_field, standardised
from dedn.grid import enlarge, fill_holes, shape_of
from dedn.nets.layers import coordinates


@dataclass(frozen=True)
class JudgedMap:
    depth: Tensor  # log depth, with no holes
    truth: Tensor  # NaN where missing
    weak: bool = True  # about as wrong as the second opinion, or worse
    dated: bool = False  # as a weak, blurry model makes them


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def sharpened(depth: Tensor) -> Tensor:
    """Each cell goes to the nearer side of its edge, as in the crisp maps of the newest models."""
    far, near = F.max_pool2d(depth, 3, 1, 1), -F.max_pool2d(-depth, 3, 1, 1)
    side = torch.where(far - depth < depth - near, far, near)
    return depth.lerp(side, ((far - near) / 0.06 - 1).clamp(0, 1))


def softened(depth: Tensor, rng: random.Random) -> Tensor:
    """Often only a little: the first transformers' edges are a tenth wider than a current model's."""
    return depth.lerp(blur(depth, rng.uniform(1.2, 2.8)), log_uniform(rng, 0.15, 1))


def with_other_edges(truth: Tensor, rng: random.Random) -> Tensor:
    """No model draws its edges just where a sensor does, and none has a sensor's noise."""
    height, width = shape_of(truth)
    cells = enlarge(torch.randn(1, 2, height // 6, width // 6), (height, width)) * rng.uniform(0.5, 1.6)
    grid = coordinates(truth) + 2 * cells / torch.tensor([width, height]).view(1, 2, 1, 1)
    moved = F.grid_sample(truth, grid.permute(0, 2, 3, 1), padding_mode="border", align_corners=False)
    smooth = blur(moved, rng.uniform(1.1, 2))
    return sharpened(sharpened(smooth)) if rng.random() < 0.7 else smooth


def hardness(example: Example, depth: Tensor) -> Tensor:
    """About 1. What is hard for the second opinion, as glass, clutter and far parts are, is hard for any model."""
    miss = enlarge(example.opinion, shape_of(depth)) - depth
    size = blur((miss - blur(miss, 40)).abs(), 5)
    return (0.3 + 0.7 * size / size.mean()).clamp_max(4) * (0.4 * (depth - depth.median())).exp()


def shape_error(example: Example, depth: Tensor, rng: random.Random) -> Tensor:
    """1 in mean size: smooth errors, errors of whole things, a wrong range, a tilt, and some of the opinion's own."""
    centred = depth - depth.mean()
    bent = torch.sin(centred / (centred.std() + 1e-6) * rng.uniform(0.3, 2) + rng.uniform(0, 2 * math.pi))
    shared = blur(enlarge(example.opinion, shape_of(depth)) - depth, rng.uniform(6, 14))
    error = smooth_field(depth, rng) * rng.random() + object_field(example, rng) * rng.uniform(0, 0.8)
    error += bent * rng.uniform(0, 1.2) + shared / (shared.std() + 1e-6) * max(rng.uniform(-0.5, 0.8), 0)
    error *= hardness(example, depth) ** rng.uniform(0.5, 1.3)
    # A real model's flat walls stay flat, however wrong it is. So they do under a plane added to the inverse depth.
    tilt = centred.exp() * (coordinates(depth) * torch.randn(1, 2, 1, 1)).sum(1, keepdim=True)
    error += standardised(tilt) * error.std() * rng.uniform(0, 1.5)
    error -= error.median()
    return error / (error.abs().mean() + 1e-6)


def real_map(example: Example, rng: random.Random) -> JudgedMap:
    """A current model's own map. Its errors were sampled at points, since averaging would hide those on edges."""
    model = rng.choice(list(example.errors))
    depth = fill_holes(example.predictions[model])
    return JudgedMap(depth, depth + example.errors[model], weak=False)


def current_map(example: Example, rng: random.Random) -> JudgedMap:
    real = real_map(example, rng)
    # A zoomed map is softer than the model made it.
    depth = sharpened(real.depth) if rng.random() < 0.4 + 4 * example.lens else real.depth
    # Were made errors found in weak maps alone, the judge would go by their look.
    size = max(rng.uniform(-0.035, 0.025), 0)
    return replace(real, depth=depth + shape_error(example, depth, rng) * size if size else depth)


def spoiled_map(example: Example, rng: random.Random) -> JudgedMap:
    """A current model's map made worse, so that its look alone never proves it right."""
    real, soft = real_map(example, rng), rng.random() < 0.88
    if soft:
        depth = real.depth if rng.random() < 2 * example.lens else softened(real.depth, rng)
    else:
        depth = sharpened(real.depth) if rng.random() < 0.5 else real.depth
    size = log_uniform(rng, 0.04, 0.14) if soft else rng.uniform(0.14, 0.3)
    return JudgedMap(depth + shape_error(example, depth, rng) * size, real.truth)


def sharp_map(example: Example, rng: random.Random, size: float) -> JudgedMap:
    depth = fill_holes(example.truth)
    depth = with_other_edges(depth, rng) if rng.random() < 0.75 else depth
    return JudgedMap(depth + shape_error(example, depth, rng) * size, example.truth)


def good_map(example: Example, rng: random.Random) -> JudgedMap:
    return replace(sharp_map(example, rng, rng.uniform(0.025, 0.06) if rng.random() < 0.93 else 0), weak=False)


def middling_map(example: Example, rng: random.Random) -> JudgedMap:
    """As the first transformers made them: a little soft, and about twice as wrong as a current model's."""
    made = sharp_map(example, rng, rng.uniform(0.06, 0.13))
    return JudgedMap(softened(blur(made.depth, 1.1), rng), made.truth)


def wrong_map(example: Example, rng: random.Random) -> JudgedMap:
    made = sharp_map(example, rng, log_uniform(rng, 0.12, 0.35))
    return JudgedMap(blur(made.depth, rng.uniform(1.5, 4)), made.truth) if rng.random() < 0.3 else made


def dated_map(example: Example, rng: random.Random) -> JudgedMap:
    """A weak model's own map, or one about as good as the second opinion that fails in the same places."""
    truth = fill_holes(example.truth)
    own = independent_error(example, truth, rng)
    weak = [depth for model, depth in example.predictions.items() if model not in example.errors]
    real = fill_holes(rng.choice(weak)) if weak else blur(truth + 0.15 * own, 8)
    error = blur(real - truth, rng.uniform(4, 12))
    if rng.random() < 0.5:
        # These models have seen the training rooms, and do worse in new ones.
        return JudgedMap(real + error * rng.uniform(0, 0.5) + own * rng.uniform(0, 0.06), example.truth, dated=True)
    shared = blur(enlarge(example.opinion, shape_of(truth)) - truth, rng.uniform(4, 12))
    error = shared * rng.uniform(0.3, 0.85) + error * rng.uniform(0.1, 0.6) + own * rng.uniform(0.04, 0.12)
    return JudgedMap(blur(truth + error, rng.uniform(3, 10)), example.truth, dated=True)
