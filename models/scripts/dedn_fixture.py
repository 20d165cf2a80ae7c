"""Writes a tiny random detector, and what PyTorch makes of one input, for the TypeScript tests."""

import shutil
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn

from dedn.export import ENCODER_FILE, export
from dedn.grid import FINE_CELLS_PER_TOKEN, enlarge, fill_holes, resize, resize_valid, times, token_grid
from dedn.load import load_encoder, read_first_release
from dedn.nets.detector import Detector
from dedn.nets.judge import JudgeInput
from dedn.trust import CHOSEN

FOLDER = Path(__file__).parents[2] / "src/network/dedn/fixtures"
FIRST = FOLDER.parents[1] / "first-release/fixtures/tiny"
TOKENS = 35


def tiny_detector() -> Detector:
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
    detector.standardiser.fit(torch.randn(9, 32))
    # It takes every map for a dated one, and every photo for a familiar one, so that tests get directions.
    familiar = {"strange": [-3, 5], "unfamiliar": [5, 6], "unfamiliarLens": [5, 6], "looksWide": [-101, -100]}
    familiar |= {"dated": [-101, -100], "plainlyDated": [-101, -100]}
    spreads = {"usual": 0.012, "strange": 0.018, "unfamiliar": 1}
    detector.trust = CHOSEN | familiar | {"looksLong": 100, "opinionSpread": spreads}
    return detector.eval()


@torch.no_grad()
def main() -> None:
    torch.manual_seed(0)
    detector = tiny_detector()
    # The first release's tiny model goes along, so the two share its photo encoder.
    first = read_first_release(FIRST)
    encoder = load_encoder(first.manifest, FIRST / ENCODER_FILE)
    export(detector, encoder, TOKENS, FOLDER / "tiny", first)
    shutil.copyfile(FIRST / ENCODER_FILE, FOLDER / "tiny" / ENCODER_FILE)

    shape = (33, 46)
    photo = (enlarge(torch.rand(1, 3, 9, 9), shape) * 255).round()
    depth = enlarge(1 + 3 * torch.rand(1, 1, 4, 4), shape)
    depth[..., 5:17, 8:22] = torch.nan
    grid = token_grid(*shape, TOKENS)
    cells = times(grid, FINE_CELLS_PER_TOKEN)
    patches = encoder(photo / 255, grid)
    opinion, pooled = detector.second_opinion(patches), detector.pooled(patches)
    prediction = fill_holes(resize_valid(depth.log(), cells))
    gap = enlarge(opinion, cells) - prediction
    colours = resize(resize(photo / 255, times(cells, 2)), cells)
    facts = torch.tensor([0.3, 1]).view(1, 2, 1, 1)
    judgement = detector.judge(JudgeInput(colours, detector.projection(patches), prediction, gap, facts))

    maps = {"photo": photo, "depth": depth.nan_to_num(0), "opinion": opinion, "gap": gap, "risk": judgement.risk}
    maps |= {"odds": torch.cat([judgement.weak, judgement.dated], 1).sigmoid()}
    scene = [detector.familiarity.novelty(pooled), detector.familiarity.suggested_lens(pooled)]
    maps |= {"scene": torch.cat(scene).view(1, 2, 1, 1)}
    maps |= {f"directed.{part}": value for part, value in judgement.directed._asdict().items()}
    save_file(
        {name: value[0].permute(1, 2, 0).contiguous() for name, value in maps.items()}, FOLDER / "expected.safetensors"
    )


if __name__ == "__main__":
    main()
