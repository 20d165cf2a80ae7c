"""Trains the ordinary depth model on each half of the scenes, so that its errors on the other half are honest ones."""

import random
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.data.examples import fold_of
from dedn.data.frames import Frame
from dedn.grid import CELLS_PER_TOKEN, resize_valid, shape_of, times, token_grid
from dedn.nets.depth_head import DepthHead
from dedn.nets.ordinary_model import OrdinaryBackbone, ordinary_head
from dedn.stages.fitting import depth_loss, fit

HALVES = 2
BATCH = 8


def train_half(features: Tensor, truths: Tensor, checkpoint: Path, steps: int) -> DepthHead:
    head = ordinary_head()

    def loss(rng: random.Random) -> Tensor:
        batch = rng.choices(range(len(features)), k=BATCH)
        inputs, target = features[batch].float(), truths[batch]
        if rng.random() < 0.5:
            inputs, target = inputs.flip(-1), target.flip(-1)
        return depth_loss(head(inputs), target)

    fit(head, loss, checkpoint, steps)
    return head


def train_ordinary(frames: list[Frame], run: Path, steps: int) -> dict[str, Tensor]:
    """Each frame's log depth, from the head that never saw its scene. The frames share one shape."""
    backbone = OrdinaryBackbone()
    grid = token_grid(*shape_of(frames[0].photo()))
    features = torch.cat([backbone(frame.photo(), grid).half() for frame in tqdm(frames, "ResNet-18", mininterval=5)])
    truths = torch.cat([resize_valid(frame.log_depth("truth"), times(grid, CELLS_PER_TOKEN)) for frame in frames])
    halves = torch.tensor([fold_of(frame.scene) % HALVES for frame in frames])
    heads = [
        train_half(features[halves != half], truths[halves != half], run / f"ordinary-{half}.pt", steps)
        for half in range(HALVES)
    ]
    with torch.no_grad():
        return {f.name: heads[halves[i]](features[i, None].float()) for i, f in enumerate(frames)}
