"""Trains the second opinion's heads, each with a quarter of the scenes left out."""

import random
from pathlib import Path

import torch
from torch import Tensor, nn

from dedn.data.examples import Example
from dedn.stages.fitting import fit, mean_absolute

BATCH = 8


def train_head(head: nn.Module, examples: list[Example], checkpoint: Path, steps: int) -> None:
    def loss(rng: random.Random) -> Tensor:
        batch = rng.choices(examples, k=BATCH)
        patches = torch.cat([example.patches for example in batch]).float()
        miss = head(patches, torch.cat([example.summary for example in batch])) - torch.cat([e.truth for e in batch])
        return mean_absolute(miss)

    fit(head, loss, checkpoint, steps, 2e-3)


def train_heads(heads: nn.ModuleList, examples: list[Example], run: Path, steps: int) -> None:
    for fold, head in enumerate(heads):
        train_head(head, [example for example in examples if example.fold != fold], run / f"head-{fold}.pt", steps)


@torch.no_grad()
def left_out_opinion(heads: nn.ModuleList, example: Example) -> Tensor:
    """A head that had seen the frame would teach the decoder to trust it blindly."""
    return heads[example.fold](example.patches.float(), example.summary)
