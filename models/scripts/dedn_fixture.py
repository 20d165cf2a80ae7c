"""Writes a tiny random detector, and what PyTorch makes of one input, for the TypeScript tests."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import Dinov2Config, Dinov2Model

from dedn.export import export
from dedn.grid import CELLS_PER_TOKEN, enlarge, fill_holes, resize, resize_valid, times, token_grid
from dedn.nets.decoder import ViewInput
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.sweep import CHANNELS

FOLDER = Path(__file__).parents[2] / "src/network/dedn/fixtures"
TOKENS = 35


def tiny_detector() -> tuple[Detector, PhotoEncoder]:
    config = Dinov2Config(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, patch_size=4, image_size=24)
    config.initializer_range = 0.2
    detector = Detector(features=32, heads=2, head_width=8)
    for module in detector.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eps = 1e-12
            nn.init.normal_(module.bias, std=0.1)
        elif isinstance(module, nn.Conv2d):
            gain = 0.15 if not module.weight.any() else 1.2
            nn.init.normal_(module.weight, std=gain / module.weight[0].numel() ** 0.5)
            # Export then rounds nothing, and the two sides can be held to single precision.
            module.weight.copy_(module.weight.half())
    detector.view_fusion.share.weight.mul_(8)
    # Where the trust is not saturated, so that a slip in its formula shows.
    detector.get_parameter("decoder.output.bias")[:2] = -2.5
    detector.standardiser.fit(torch.randn(9, 32))
    return detector.eval(), PhotoEncoder(Dinov2Model(config), taps=(1, 2))


def random_view(detector: Detector, encoder: PhotoEncoder, shape: tuple[int, int]) -> tuple[Tensor, Tensor, ViewInput]:
    """A photo, a depth map with a hole, and the two as the decoder sees them."""
    photo = (enlarge(torch.rand(1, 3, 9, 9), shape) * 255).round()
    depth = enlarge(1 + 3 * torch.rand(1, 1, 4, 4), shape)
    depth[..., 5:17, 8:22] = torch.nan
    grid = token_grid(*shape, TOKENS)
    cells = times(grid, CELLS_PER_TOKEN)
    patches = encoder(photo / 255, grid)
    prediction = fill_holes(resize_valid(depth.log(), cells))
    shift = enlarge(0.1 * torch.randn(1, 1, 3, 3), cells)
    opinion = detector.second_opinion(patches)
    return photo, depth, ViewInput(resize(photo / 255, cells), detector.projection(patches), opinion, prediction, shift)


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    detector, encoder = tiny_detector()
    export(detector, encoder, TOKENS, FOLDER / "tiny")
    encoder.model.save_pretrained(FOLDER / "tiny")
    (FOLDER / "tiny/config.json").unlink()

    photo, depth, view = random_view(detector, encoder, (33, 46))
    partner_photo, partner_depth, partner = random_view(detector, encoder, (40, 30))
    sweeps = 0.3 * torch.rand(2, 1, CHANNELS, *view.opinion.shape[2:]).half().float()
    single = detector(view)
    unshifted = detector.view(partner._replace(shift=torch.zeros_like(partner.shift)))
    beliefs = {
        "single": single,
        "siamese": detector.decoder(detector.view_fusion(detector.view(view), [unshifted], torch.tensor(0.15))),
        "swept": detector.sweep_fusion(single, view.opinion - view.prediction, *sweeps),
    }
    maps = {"photo": photo, "depth": depth.nan_to_num(0), "shift": view.shift, "opinion": view.opinion}
    maps |= {"partner.photo": partner_photo, "partner.depth": partner_depth.nan_to_num(0)}
    maps |= {"aroundPrediction": sweeps[0], "aroundOpinion": sweeps[1]}
    maps |= {f"{name}.{part}": value for name, belief in beliefs.items() for part, value in belief._asdict().items()}
    save_file(
        {name: value[0].permute(1, 2, 0).contiguous() for name, value in maps.items()}, FOLDER / "expected.safetensors"
    )


if __name__ == "__main__":
    main()
