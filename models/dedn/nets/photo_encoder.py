"""The frozen DINOv2-S."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn
from transformers import Dinov2Model

from dedn.grid import Shape, resize, times

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
TAPS = (3, 6, 9, 12)


def normalise(photos: Tensor) -> Tensor:
    mean, deviation = photos.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]).view(2, 1, 3, 1, 1)
    return (photos - mean) / deviation


class PhotoEncoder(nn.Module):
    def __init__(self, model: Dinov2Model | None = None, taps: tuple[int, ...] = TAPS, bfloat16: bool = False) -> None:
        super().__init__()
        self.model = (model or Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION)).eval()
        self.taps = taps
        self.in_bfloat16 = bfloat16

    @torch.no_grad()
    def forward(self, photos: Tensor, grid: Shape) -> Tensor:
        """The tapped layers side by side: patch tokens N × C × rows × columns."""
        pixels = normalise(resize(photos, times(grid, self.model.config.patch_size)))
        with torch.autocast(self.model.device.type, torch.bfloat16) if self.in_bfloat16 else nullcontext():
            layers = self.model(pixels.to(self.model.device), output_hidden_states=True).hidden_states
        tokens = torch.cat([self.model.layernorm(layers[tap].float()) for tap in self.taps], -1)
        return tokens[:, 1:].unflatten(1, grid).permute(0, 3, 1, 2).to(photos.device)
