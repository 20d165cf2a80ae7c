"""Trains the second opinion's heads, each with a quarter of the scenes left out."""

import random
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from dedn.data.examples import Example
from dedn.nets.detector import Detector
from dedn.stages.fitting import depth_loss, fit

BATCH = 8


def train_heads(detector: Detector, examples: list[Example], run: Path, steps: int) -> None:
    def loss(fold: int, rng: random.Random) -> Tensor:
        batch = rng.choices([example for example in examples if example.fold != fold], k=BATCH)
        patches = detector.standardiser(torch.cat([example.patches for example in batch]))
        return depth_loss(detector.heads[fold](patches), torch.cat([example.truth for example in batch]))

    for fold, head in enumerate(detector.heads):
        fit(head, partial(loss, fold), run / f"head-{fold}.pt", steps, decay=0.2)


@torch.no_grad()
def left_out_opinion(detector: Detector, example: Example) -> Tensor:
    """A head that had seen the frame would teach the decoder to trust it blindly."""
    return detector.heads[example.fold](detector.standardiser(example.patches))
