"""ResNet-50 with its batch normalisation folded in: a batch's statistics would hide the scale of each depth map."""

import torch.nn.functional as F
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

REPOSITORY = "timm/resnet50.a1_in1k"
REVISION = "767268603ca0cb0bfe326fa87277f19c419566ef"
BLOCKS = (3, 4, 6, 3)
WIDTH = 64
EXPANSION = 4
NORM_EPSILON = 1e-5


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, first: bool) -> None:
        super().__init__()
        self.reduce = nn.Conv2d(inputs, width, 1)
        self.mix = nn.Conv2d(width, width, 3, stride, 1)
        self.expand = nn.Conv2d(width, width * EXPANSION, 1)
        self.shortcut = nn.Conv2d(inputs, width * EXPANSION, 1, stride) if first else nn.Identity()

    def forward(self, maps: Tensor) -> Tensor:
        return self.expand(self.mix(self.reduce(maps).relu_()).relu_()).add_(self.shortcut(maps)).relu_()


class ResNet(nn.Module):
    def __init__(self, inputs: int, blocks: tuple[int, ...] = BLOCKS, width: int = WIDTH) -> None:
        super().__init__()
        self.stem = nn.Conv2d(inputs, width, 7, 2, 3)
        self.widths = [width]
        self.stages = nn.ModuleList()
        for index, count in enumerate(blocks):
            inner = width << index
            first = Bottleneck(self.widths[-1], inner, 2 if index else 1, first=True)
            rest = (Bottleneck(inner * EXPANSION, inner, 1, first=False) for _ in range(count - 1))
            self.stages.append(nn.Sequential(first, *rest))
            self.widths.append(inner * EXPANSION)

    def forward(self, image: Tensor) -> list[Tensor]:
        """The features at each level, from half the image's size down."""
        levels = [self.stem(image).relu_()]
        maps = F.max_pool2d(levels[0], 3, 2, 1)
        for stage in self.stages:
            maps = stage(maps)
            levels.append(maps)
        return levels


def imagenet_resnet() -> ResNet:
    stored = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    sources = {"stem": ("conv1", "bn1")}
    for stage, count in enumerate(BLOCKS):
        for block in range(count):
            ours, theirs = f"stages.{stage}.{block}", f"layer{stage + 1}.{block}"
            for index, part in enumerate(("reduce", "mix", "expand"), 1):
                sources[f"{ours}.{part}"] = f"{theirs}.conv{index}", f"{theirs}.bn{index}"
            if block == 0:
                sources[f"{ours}.shortcut"] = f"{theirs}.downsample.0", f"{theirs}.downsample.1"
    folded = {}
    for name, (conv, norm) in sources.items():
        gain = stored[f"{norm}.weight"] * (stored[f"{norm}.running_var"] + NORM_EPSILON).rsqrt()
        folded[f"{name}.weight"] = stored[f"{conv}.weight"] * gain.view(-1, 1, 1, 1)
        folded[f"{name}.bias"] = stored[f"{norm}.bias"] - stored[f"{norm}.running_mean"] * gain
    network = ResNet(3)
    network.load_state_dict(folded)
    return network
