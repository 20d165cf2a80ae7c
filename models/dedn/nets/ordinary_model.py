"""A small, ordinary depth model, apart from the detector: it makes the sample's predictions, and errors to train on."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import ResNetModel

from dedn.grid import Shape, enlarge, resize, times
from dedn.nets.depth_head import DepthHead
from dedn.nets.photo_encoder import normalise

REPOSITORY = "microsoft/resnet-18"
REVISION = "65a5785d9156231087c481e0c7dd33a5ff6f7e3e"
FEATURES = 128 + 256 + 512


class OrdinaryBackbone(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = ResNetModel.from_pretrained(REPOSITORY, revision=REVISION).eval()

    @torch.no_grad()
    def forward(self, photo: Tensor, grid: Shape) -> Tensor:
        stages = self.model(normalise(resize(photo, times(grid, 16))), output_hidden_states=True).hidden_states
        features = [F.avg_pool2d(stages[2], 2), stages[3], enlarge(stages[4], grid)]
        return torch.cat([F.group_norm(stage, 1) for stage in features], 1)


def ordinary_head() -> DepthHead:
    return DepthHead(FEATURES, 48)
