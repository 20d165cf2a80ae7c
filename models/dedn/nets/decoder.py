"""The U-Net that joins the photo's and the depth's features at each level, and judges the prediction."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.grid import enlarge, shape_of
from dedn.nets.belief import Belief, to_scale
from dedn.nets.depth_head import TYPICAL_LOG_DEPTH
from dedn.nets.layers import LEAK, Block, Context, double, local_mean, zero_init
from dedn.nets.view_features import LEVEL_WIDTHS, DepthEncoder, photo_levels

MOST_TRUST = 1.1
LARGEST_OFFSET = 0.02
LARGEST_PARTNER_SHARE = 0.5
LIKELY_DIFFERENCE = 0.2  # between two opinions of the same points; more than this is a mismatch
# Real models are nearly right less often than the training mix is, sharp ones included. So the trained network
# is leant toward the second opinion, by amounts chosen on held-out rooms. Training runs without, or would undo it.
# How good a map is shows better over the whole of it than in one cell, so its mean trust counts most.
LOCAL_WEIGHT = 0.5
TRUST_BIAS = 4
MOST_LEANT_TRUST = 1.05


class ViewInput(NamedTuple):
    photo: Tensor
    projected: Tensor  # the photo's tokens, after PhotoProjection
    opinion: Tensor
    prediction: Tensor  # the original, in log depth, with no holes
    shift: Tensor  # how far correction has moved it


class EncodedView(NamedTuple):
    disagreement: Tensor  # second opinion − prediction: as it is, smoothed, and its mean
    fine: Tensor
    middle: Tensor
    coarse: Tensor


class ViewEncoder(nn.Module):
    """Runs on every view with the same weights."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = LEVEL_WIDTHS
        self.depth = DepthEncoder()
        self.fine = Block(8 + 2 * fine, 16)
        self.to_middle = Block(16, 16, stride=2)
        self.middle = Block(16 + 2 * middle, 32)
        self.to_coarse = Block(32, 32, stride=2)
        self.coarse = Block(32 + 2 * coarse, 48)

    def forward(self, view: ViewInput) -> EncodedView:
        gap = view.opinion - view.prediction
        disagreement = torch.cat([gap, local_mean(gap, 9), gap.mean((2, 3), keepdim=True).expand_as(gap)], 1)
        clues = [5 * disagreement, 5 * view.shift, view.opinion - TYPICAL_LOG_DEPTH, 2 * view.photo - 1]
        photo = photo_levels(F.dropout2d(view.projected, 0.2, self.training))
        depth = self.depth(view.prediction + view.shift)
        fine = self.fine(*clues, photo[0], depth[0])
        middle = self.middle(self.to_middle(fine), photo[1], depth[1])
        coarse = self.coarse(self.to_coarse(middle), photo[2], depth[2])
        return EncodedView(disagreement, fine, middle, coarse)


class ViewFusion(nn.Module):
    """Merges both views' features, and from them decides how far the partners' second opinion rescales this view's.

    Without poses, scale is all that a partner was found to tell. Letting the merged features replace the view's own
    only added noise.
    """

    def __init__(self) -> None:
        super().__init__()
        self.merge = nn.Conv2d(96, 16, 3, padding=1)
        self.share = zero_init(nn.Conv2d(16, 1, 1))

    def forward(self, view: EncodedView, partners: list[EncodedView], difference: Tensor) -> EncodedView:
        """`difference` is how much further the partners' opinion puts the same points, beyond the camera's motion."""
        others = torch.stack([enlarge(partner.coarse, shape_of(view.coarse)) for partner in partners]).mean(0)
        merged = F.leaky_relu(self.merge(torch.cat([view.coarse, others], 1)), LEAK)
        share = LARGEST_PARTNER_SHARE * self.share(merged.mean((2, 3), keepdim=True)).sigmoid()
        shift = share * LIKELY_DIFFERENCE * (difference / LIKELY_DIFFERENCE).tanh()
        return view._replace(disagreement=view.disagreement + shift)


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.context = Context(48)
        self.from_coarse = Block(48, 24)
        self.middle = Block(24 + 32, 24)
        self.from_middle = Block(24, 8, size=1)
        self.fine = Block(8 + 16, 16)
        self.output = zero_init(nn.Conv2d(16, 4, 1))

    def forward(self, view: EncodedView, leant: bool = True) -> Belief:
        """About the original prediction, so that feeding a correction back in cannot make the verdict drift."""
        middle = self.middle(double(self.from_coarse(self.context(view.coarse))), view.middle)
        output = self.output(self.fine(double(self.from_middle(middle)), view.fine))
        trust, offset, raw_scale = output.split([2, 1, 1], 1)
        gap, broad, _ = view.disagreement.split(1, 1)
        # It decides how far to follow the second opinion, in detail and broadly, and may add little of its own.
        # Left free, it learns the training rooms' depths by heart, and does worse in new ones.
        if leant:
            overall = trust[:, :1].mean((2, 3), keepdim=True) + TRUST_BIAS
            share = MOST_LEANT_TRUST * (LOCAL_WEIGHT * trust + overall).sigmoid()
        else:
            share = MOST_TRUST * trust.sigmoid()
        followed = (share * torch.cat([gap - broad, broad], 1)).sum(1, keepdim=True)
        return Belief(followed + LARGEST_OFFSET * offset.tanh(), to_scale(raw_scale))
