"""Writes a tiny random DINOv2 and what transformers computes with it, for src/network/photo-encoder.test.ts."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import Dinov2Config, Dinov2Model

from dedn.grid import resize, times

FOLDER = Path(__file__).parents[2] / "src/network/fixtures"
PATCH = 14
TAPS = (1, 3)
GRIDS = ((3, 4), (4, 3), (2, 7), (5, 5))  # the last is the position table's own size
MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)


def random_model() -> Dinov2Model:
    sizes = {"hidden_size": 12, "num_hidden_layers": 3, "num_attention_heads": 3, "mlp_ratio": 2}
    model = Dinov2Model(Dinov2Config.from_dict({**sizes, "patch_size": PATCH, "image_size": 5 * PATCH})).eval()
    # The usual start, with gains of 1 and biases of 0, would hide a weight that is folded in wrongly.
    for parameter in model.parameters():
        parameter.copy_((torch.randn_like(parameter) * (0.05 if parameter.dim() == 4 else 0.5)).half())
    return model


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    model = random_model()
    photo = torch.randint(256, (45, 61, 3)).float()
    expected = {"photo": photo.half()}
    for grid in GRIDS:
        pixels = (resize(photo.permute(2, 0, 1)[None] / 255, times(grid, PATCH)) - MEAN) / DEVIATION
        states = model(pixels, output_hidden_states=True).hidden_states
        expected[f"{grid[0]}x{grid[1]}"] = torch.cat([model.layernorm(states[tap]) for tap in TAPS])
    model.half().save_pretrained(FOLDER)
    (FOLDER / "config.json").unlink()
    save_file(expected, FOLDER / "expected.safetensors")


if __name__ == "__main__":
    main()
