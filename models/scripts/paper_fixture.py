"""Writes the paper's configuration, tiny and random, and what PyTorch makes of it, for the TypeScript tests."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from dedn.grid import enlarge, fill_holes, resize, resize_valid
from dedn.paper.correction import corrected
from dedn.paper.export import export
from dedn.paper.network import OVER, UNDER, Levels, PaperNetwork, probabilities
from dedn.paper.resnet import ResNet

FOLDER = Path(__file__).parents[2] / "src/network/paper/fixtures"
SQUARE = (32, 32)
THRESHOLD = 0.2  # not the page's default, so that tests can tell the two apart
STEP = 0.05
ITERATIONS = 3


def tiny_network() -> PaperNetwork:
    network = PaperNetwork(ResNet(3, blocks=(2, 1), width=2), widths=(4, 5, 6), size=SQUARE[0])
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eps = 1e-12
            nn.init.normal_(module.bias, std=0.1)
        elif isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight)
            # Export then rounds nothing, and the two sides can be held to single precision.
            module.weight.copy_(module.weight.half())
    return network.eval()


def random_view(shape: tuple[int, int]) -> tuple[Tensor, Tensor]:
    """A photo, and a depth map with a hole."""
    photo = (enlarge(torch.rand(1, 3, 9, 9), shape) * 255).round()
    depth = enlarge(1 + 3 * torch.rand(1, 1, 4, 4), shape)
    depth[..., 5:17, 8:22] = torch.nan
    return photo, depth


def on_square(network: PaperNetwork, photo: Tensor, depth: Tensor) -> tuple[Levels, Tensor]:
    return network.see_photo(resize(photo / 255, SQUARE)), fill_holes(resize_valid(depth.log(), SQUARE))


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    network = tiny_network()
    views = {"view": random_view((40, 40)), "partner": random_view((27, 45))}
    seen = [on_square(network, *view) for view in views.values()]
    view, partner = (network.join(photo, network.see_depth(depth)) for photo, depth in seen)
    # Centred logits flag some pixels each way.
    for decoder, logits in ((network.decoder, network(view)), (network.fused_decoder, network(view, partner))):
        assert decoder.output.bias is not None
        decoder.output.bias.sub_(logits.mean((0, 2, 3)))
        decoder.output.weight.mul_(4)
        decoder.output.bias.mul_(4).sub_(2)
    export(network, THRESHOLD, STEP, FOLDER / "tiny")

    photo, log_depth = seen[0]
    maps = {"shift": corrected(network, photo, log_depth.exp(), STEP, ITERATIONS).log() - log_depth}
    for name, (photo_pixels, depth) in views.items():
        maps |= {f"{name}.photo": photo_pixels, f"{name}.depth": depth.nan_to_num(0)}
    for name, classes in {"one": probabilities(network(view)), "two": probabilities(network(view, partner))}.items():
        maps |= {f"{name}.under": classes[:, UNDER, None], f"{name}.over": classes[:, OVER, None]}
    stored = {name: value[0].permute(1, 2, 0).contiguous().clone() for name, value in maps.items()}
    save_file(stored, FOLDER / "expected.safetensors")


if __name__ == "__main__":
    main()
