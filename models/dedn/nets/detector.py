"""Every trained part of DEDN, under the names that the exported weights use."""

import torch
from torch import Tensor, nn

from dedn.nets.belief import Belief
from dedn.nets.decoder import Decoder, ViewEncoder, ViewFusion, ViewInput
from dedn.nets.depth_head import DepthHead, Standardiser
from dedn.nets.sweep_fusion import SweepFusion
from dedn.nets.view_features import PhotoProjection


class Detector(nn.Module):
    def __init__(self, features: int, heads: int, head_width: int) -> None:
        super().__init__()
        self.standardiser = Standardiser(features)
        self.heads = nn.ModuleList(DepthHead(features, head_width) for _ in range(heads))
        self.projection = PhotoProjection(features)
        self.view = ViewEncoder()
        self.view_fusion = ViewFusion()
        self.decoder = Decoder()
        self.sweep_fusion = SweepFusion()

    def second_opinion(self, patches: Tensor) -> Tensor:
        standard = self.standardiser(patches)
        return torch.stack([head(standard) for head in self.heads]).mean(0)

    def forward(self, view: ViewInput) -> Belief:
        return self.decoder(self.view(view))
