"""DEDN as the paper draws it. src/network/paper runs the same layers."""

import copy
import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.nets.depth_head import TYPICAL_LOG_DEPTH
from dedn.nets.layers import LEAK, Block, double, zero_init
from dedn.nets.photo_encoder import normalise
from dedn.paper.resnet import ResNet

SIZE = 224
WIDTHS = (16, 24, 48, 64, 64)  # of the decoder, from the finest level to the coarsest
UNDER, CORRECT, OVER = range(3)
LOG_DEPTH_SPREAD = 0.4

Levels = list[Tensor]


def depth_encoder_from(photo_encoder: ResNet) -> ResNet:
    """A copy with one input channel, which it reads as the original reads a grey photo."""
    encoder = copy.deepcopy(photo_encoder)
    encoder.stem.in_channels = 1
    encoder.stem.weight = nn.Parameter(photo_encoder.stem.weight.detach().sum(1, keepdim=True))
    return encoder


class Decoder(nn.Module):
    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        outputs = (widths[0], *widths[:-1])
        coarser = (*outputs[1:], 0)
        self.steps = nn.ModuleList(Block(w + c, o) for w, c, o in zip(widths, coarser, outputs, strict=True))
        self.output = zero_init(nn.Conv2d(widths[0], 3, 3, padding=1))
        self.output.bias = nn.Parameter(torch.full((3,), -math.log(2)))  # a third for each class

    def forward(self, levels: Levels) -> Tensor:
        """The three classes' logits, at the input's size."""
        previous: Levels = []
        for step, level in zip(self.steps[::-1], levels[::-1], strict=True):
            previous = [step(double(torch.cat([level, *previous], 1)))]
        return self.output(previous[0]).float()


class ViewFusion(nn.Module):
    """Concatenates two views' features at each level, and merges them. It starts by passing the first view's on."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        merges = [zero_init(nn.Conv2d(2 * width, width, 3, padding=1)) for width in widths]
        for merge in merges:
            nn.init.dirac_(merge.weight)
        self.merges = nn.ModuleList(merges)

    def forward(self, view: Levels, partner: Levels) -> Levels:
        pairs = zip(self.merges, view, partner, strict=True)
        return [F.leaky_relu(merge(torch.cat([ours, theirs], 1)), LEAK) for merge, ours, theirs in pairs]


class PaperNetwork(nn.Module):
    def __init__(self, photo_encoder: ResNet, widths: tuple[int, ...] = WIDTHS, size: int = SIZE) -> None:
        super().__init__()
        self.size = size
        self.photo = photo_encoder
        self.depth = depth_encoder_from(photo_encoder)
        self.joins = nn.ModuleList(Block(2 * i, o) for i, o in zip(photo_encoder.widths, widths, strict=True))
        self.decoder = Decoder(widths)
        # The paper trains one network for one view and another for two. Ours share their encoders.
        self.fusion = ViewFusion(widths)
        self.fused_decoder = Decoder(widths)

    @property
    def device(self) -> torch.device:
        return self.photo.stem.weight.device

    @torch.no_grad()
    def see_photo(self, photos: Tensor) -> Levels:
        return self.photo(normalise(photos).to(self.device, memory_format=torch.channels_last))

    def see_depth(self, log_depth: Tensor) -> Levels:
        return self.depth((log_depth.to(self.device) - TYPICAL_LOG_DEPTH) / LOG_DEPTH_SPREAD)

    def join(self, photo: Levels, depth: Levels) -> Levels:
        return [join(p, d) for join, p, d in zip(self.joins, photo, depth, strict=True)]

    def forward(self, view: Levels, partner: Levels | None = None) -> Tensor:
        """Logits, from each view's joined features."""
        return self.decoder(view) if partner is None else self.fused_decoder(self.fusion(view, partner))


def probabilities(logits: Tensor) -> Tensor:
    """The three sigmoids, scaled to sum to 1, so that no pixel is flagged both ways."""
    return F.logsigmoid(logits).softmax(1)
