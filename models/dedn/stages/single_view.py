"""Distils the photo's features into the depth encoder, then trains it with the decoder."""

import random
from dataclasses import replace
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.data.examples import Example
from dedn.data.wrong_depth import blur, wrong_depth
from dedn.grid import fill_holes
from dedn.nets.decoder import ViewInput
from dedn.nets.detector import Detector
from dedn.nets.view_features import LEVEL_WIDTHS, DepthEncoder, photo_levels
from dedn.stages.fitting import fit

BATCH = 12
RECYCLED = 1  # of each batch come back in the next, partly corrected, as they will inside the correction loop


def view_input(example: Example, prediction: Tensor) -> ViewInput:
    return ViewInput(example.photo, example.projected, example.opinion, prediction, torch.zeros_like(prediction))


def stack(views: list[ViewInput]) -> ViewInput:
    return ViewInput(*(torch.cat(parts) for parts in zip(*views, strict=True)))


def rescaled(example: Example, rng: random.Random) -> Example:
    """At another scale, so that the photo does not tell it, and with an opinion as good as the heads' mean will be."""
    scale = rng.gauss(0, 0.2)
    opinion = example.opinion - blur(example.opinion - fill_holes(example.truth), 6) * rng.uniform(0, 0.2)
    predictions = {model: depth + scale for model, depth in example.predictions.items()}
    return replace(example, truth=example.truth + scale, opinion=opinion + scale, predictions=predictions)


def distil(encoder: DepthEncoder, examples: list[Example], run: Path, steps: int) -> None:
    readouts = nn.ModuleList(nn.Conv2d(width, width, 1) for width in LEVEL_WIDTHS)

    def loss(rng: random.Random) -> Tensor:
        batch = rng.choices(examples, k=BATCH)
        depth = encoder(torch.cat([blur(fill_holes(example.truth), rng.choice([1, 2, 4])) for example in batch]))
        photo = photo_levels(torch.cat([example.projected for example in batch]))
        return torch.stack([F.mse_loss(read(d), p) for read, d, p in zip(readouts, depth, photo, strict=True)]).mean()

    fit(nn.ModuleList([encoder, readouts]), loss, run / "distillation.pt", steps)


def train_decoder(detector: Detector, examples: list[Example], run: Path, steps: int) -> None:
    recycled: list[tuple[ViewInput, Tensor]] = []

    def loss(rng: random.Random) -> Tensor:
        fresh = [rescaled(example, rng) for example in rng.choices(examples, k=BATCH - len(recycled))]
        batch = [(view_input(e, wrong_depth(e, rng)), e.truth) for e in fresh] + recycled
        views = stack([view for view, _ in batch])
        belief = detector.decoder(detector.view(views), leant=False)
        recycled[:] = [
            (view._replace(shift=belief.centre[i, None].detach() * rng.uniform(0.3, 1.2)), truth)
            for i, (view, truth) in enumerate(batch[:RECYCLED])
        ]
        return belief.loss(torch.cat([truth for _, truth in batch]) - views.prediction)

    fit(nn.ModuleList([detector.view, detector.decoder]), loss, run / "decoder.pt", steps, decay=0.05)
