"""Distillation, one view and two views, in that order."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.data.wrong_depth import blur
from dedn.grid import fill_holes
from dedn.paper.classes import class_weights, true_classes, weighted_loss
from dedn.paper.network import Levels, PaperNetwork
from dedn.paper.views import Batch, Source, make_batch
from dedn.stages.fitting import fit, kept

BATCH = 8
STEPS = {"distillation": 150, "classes": 40, "decoder": 1250, "whole": 500, "two-views": 250}


@dataclass
class Training:
    network: PaperNetwork
    sources: list[Source]
    threshold: float
    folder: Path
    steps: dict[str, int]
    bfloat16: bool

    def precision(self) -> torch.autocast:
        return torch.autocast(self.network.device.type, torch.bfloat16, self.bfloat16)

    def fit(
        self,
        stage: str,
        model: nn.Module,
        loss: Callable[[random.Random], Tensor],
        pace: float = 1,
        pretrained: nn.Module | None = None,
    ) -> None:
        fit(model, self.precision()(loss), self.folder / f"{stage}.pt", self.steps[stage], pace, 0.05, pretrained)

    def draw(self, rng: random.Random) -> Batch:
        return make_batch(self.network, [source.draw(rng) for source in rng.choices(self.sources, k=BATCH)], rng)

    @cached_property
    def weights(self) -> Tensor:
        def count() -> Tensor:
            rng = random.Random("classes")
            torch.manual_seed(0)
            batches = (self.draw(rng) for _ in range(self.steps["classes"]))
            counts = [true_classes(b.prediction, b.truth, self.threshold).sum((0, 2, 3)) for b in batches]
            return torch.stack(counts).sum(0).cpu()

        return class_weights(kept(self.folder / "classes.pt", self.precision()(count))).to(self.network.device)

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        return weighted_loss(logits, true_classes(batch.prediction, batch.truth, self.threshold), self.weights)

    def distil(self) -> None:
        """The depth encoder learns to give the photo encoder's features, at every level."""

        def loss(rng: random.Random) -> Tensor:
            batch = self.draw(rng)
            depth = self.network.see_depth(blur(fill_holes(batch.truth), rng.choice([1, 2, 4, 8])))
            levels = [(d.float(), p.float()) for d, p in zip(depth, batch.photo, strict=True)]
            return torch.stack([F.mse_loss(d, p) / p.var() for d, p in levels]).mean()

        self.fit("distillation", self.network.depth, loss, pretrained=self.network.depth)

    def train_one_view(self) -> None:
        """The decoder first learns alone, as that takes half the time a step, and then with the depth encoder."""
        network = self.network
        decoder = nn.ModuleList([network.joins, network.decoder])

        def alone(rng: random.Random) -> Tensor:
            batch = self.draw(rng)
            with torch.no_grad():
                depth = network.see_depth(batch.prediction)
            return self.loss(network(network.join(batch.photo, depth)), batch)

        def together(rng: random.Random) -> Tensor:
            decoder.eval()  # A small batch's statistics would blur the error of a whole map's scale.
            batch = self.draw(rng)
            return self.loss(network(network.join(batch.photo, network.see_depth(batch.prediction))), batch)

        _ = self.weights  # Counted before any step, whose seeded draws it would otherwise disturb.
        self.fit("decoder", decoder, alone)
        self.fit("whole", nn.ModuleList([network.depth, decoder]), together, 0.3, network.depth)

    def train_two_views(self) -> None:
        network = self.network
        network.fused_decoder.load_state_dict(network.decoder.state_dict())

        def swapped(levels: Levels) -> Levels:
            return [level[torch.arange(BATCH) ^ 1] for level in levels]

        def loss(rng: random.Random) -> Tensor:
            network.fused_decoder.eval()
            with torch.autocast("cpu", enabled=False):  # Warping needs full precision.
                views = [view for source in rng.choices(self.sources, k=BATCH // 2) for view in source.draw_pair(rng)]
            batch = make_batch(network, views, rng, group=2)
            with torch.no_grad():
                joined = network.join(batch.photo, network.see_depth(batch.prediction))
            return self.loss(network(joined, swapped(joined)), batch)

        self.fit("two-views", nn.ModuleList([network.fusion, network.fused_decoder]), loss, 0.15)
