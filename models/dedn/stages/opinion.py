"""Trains the second opinion's heads, each with a quarter of the scenes left out."""

import random
from pathlib import Path

import torch
from torch import Tensor

from dedn.data.examples import Example
from dedn.data.frames import Frame
from dedn.data.fresh_photos import PHOTO, FreshPhotos
from dedn.grid import CELLS_PER_TOKEN, times, token_grid
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.fitting import depth_loss, fit

BATCH = {"cpu": 8, "cuda": 128}


def train_heads(detector: Detector, encoder: PhotoEncoder, frames: list[Frame], run: Path, steps: int) -> None:
    """On the encoder's device. The heads share each batch, since encoding it is most of a step."""
    device, grid = encoder.model.device, token_grid(*PHOTO)
    photos = FreshPhotos(frames, device)

    def loss(_: random.Random) -> Tensor:
        sizes = times(grid, encoder.model.config.patch_size), times(grid, CELLS_PER_TOKEN)
        batch = photos.draw(BATCH[device.type], *sizes)
        patches, folds = detector.standardiser(encoder(batch.photos, grid)), batch.folds.view(-1, 1, 1, 1)
        taught = [(head, batch.truth.where(folds != fold, torch.nan)) for fold, head in enumerate(detector.heads)]
        return torch.stack([depth_loss(head(patches), truth) for head, truth in taught]).mean()

    fit(detector.to(device).heads, loss, run / "heads.pt", steps, decay=0.2)
    detector.cpu()


@torch.no_grad()
def left_out_opinion(detector: Detector, example: Example) -> Tensor:
    """A head that had seen the frame would teach the judge to trust it blindly."""
    return detector.heads[example.fold % len(detector.heads)](detector.standardiser(example.patches))
