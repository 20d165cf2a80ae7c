"""Fits the kernel that spreads measured points, and prints the constants for src/evidence/points/kernel.ts."""

import argparse
import json
import random
from functools import cache
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn import train
from dedn.data.examples import VARIANTS, Example
from dedn.data.frames import read_set
from dedn.data.judged_maps import JudgedMap, current_map, dated_map
from dedn.grid import enlarge, shape_of
from dedn.load import load_model
from dedn.nets.judge import Judge
from dedn.nets.layers import coordinates, local_mean
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.shape import judge_input

FRAMES, SPOTS, TESTED, STEPS = 200, 3000, 400, 250
TRIALS = ((10, 0.5), (64, 1), (64, 1), (250, 1.5))  # so many points, and their weight in the loss
SURPRISE = 4
# The columns of a spot: the rough part's 16, then the trend's other four, the edge, the risk and the error.
TREND, EDGE, RISK, ERROR = [0, 1, 2, 16, 9, 17, 18, 19], 20, 21, 22


def squash(slope: Tensor) -> Tensor:
    return slope / (1 + slope**2).sqrt()


@torch.no_grad()
def spots_of(example: Example, made: JudgedMap, judge: Judge) -> Tensor:
    opinion = enlarge(example.opinion, shape_of(example.truth))
    said = judge(judge_input(example, opinion, made.depth, False))
    surface, risk = (made.depth + said.directed.centre, said.directed.scale) if made.dated else (made.depth, said.risk)
    depth, gap, photo = surface - surface.median(), opinion - surface, example.photo.float()
    wide, grey, relief = F.pad(depth, (1, 1, 1, 1), "replicate"), photo.mean(1, True), local_mean(depth, 7) - depth
    slopes = torch.cat([wide[..., 1:-1, 2:] - wide[..., 1:-1, :-2], wide[..., 2:, 1:-1] - wide[..., :-2, 1:-1]], 1)
    diagonals = [wide[..., 2:, 2:] - wide[..., :-2, :-2], wide[..., :-2, 2:] - wide[..., 2:, :-2]]
    step = torch.cat([*diagonals, slopes[:, :1]], 1).abs().amax(1, True)
    columns = [coordinates(depth) * torch.tensor([0.4, 0.3]).view(1, 2, 1, 1), depth, grey, photo[:, ::2] - grey]
    columns += [squash(60 * slopes), squash(30 * relief), gap - gap.median()]
    columns += [enlarge(example.projected[:, -6:].flip(1), shape_of(depth)), depth.exp().clamp_max(4) - 1]
    columns += [squash(5 * relief) / 5, squash(5 * slopes) / 5, (step + 0.01).log() + 3.3, (risk / risk.mean()).log()]
    spots = torch.cat([*columns, made.truth - surface], 1)[0].flatten(1).T
    spots = spots[spots[:, ERROR].isfinite()]
    return spots[torch.randperm(len(spots))[:SPOTS]]


class Kernel(nn.Module):
    """The lengths and sizes are kept as logs."""

    def __init__(self) -> None:
        super().__init__()
        self.trend = nn.Parameter(torch.tensor([1.6, 2.2, 0.5, 0.3, 3, 15, 10, 10]).log())
        self.broad = nn.Parameter(torch.tensor([3, 3, 2.5]).log())
        self.rough = nn.Parameter(torch.tensor([2.5, 2, 1.5, 1, 3, 2, 0.3, 0.3, 0.3, 2] + [0.1] * 6).log())
        self.sizes = nn.Parameter(torch.tensor([[0.7, 0, 0], [0, 0.4, 0.4], [-1.6, 0.2, 0.2]]))

    def size(self, part: int, spots: Tensor) -> Tensor:
        return (self.sizes[part, 0] + spots[:, [EDGE, RISK]] @ self.sizes[part, 1:]).exp()

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        def apart(lengths: Tensor) -> Tensor:
            return torch.cdist(a[:, : len(lengths)] * lengths.exp(), b[:, : len(lengths)] * lengths.exp())

        broad = self.size(0, a).outer(self.size(0, b)) / (1 + apart(self.broad) ** 2)
        rough = self.size(1, a).outer(self.size(1, b)) / (1 + apart(self.rough)) ** 2
        return 25 + (a[:, TREND] * (2 * self.trend).exp()) @ b[:, TREND].T + broad + rough

    def miss(self, spots: Tensor, count: int) -> Tensor:
        """The error that `count` points leave, as a share of the map's."""
        size = (spots[:, ERROR] - spots[:, ERROR].median()).abs().mean()
        seen, tested = spots[torch.randperm(len(spots))[: count + TESTED]].tensor_split([count])
        values = (seen[:, ERROR] + 0.01 * torch.randn(count)) / size
        matrix = self(seen, seen) + torch.diag(self.size(2, seen) ** 2 + (0.02 / size) ** 2)
        with torch.no_grad():
            inverse = matrix.inverse()
            surprise = (inverse @ values).abs() / inverse.diag().sqrt()
            doubt = ((surprise / (1.5 * surprise.median() * SURPRISE)).clamp_min(1) ** 2 - 1) / inverse.diag()
        spread = self(tested, seen) @ torch.linalg.solve(matrix + doubt.diag(), values)
        return (spread - tested[:, ERROR] / size).abs().mean()


def fitted(frames: list[Tensor], rng: random.Random) -> dict[str, list[float]]:
    kernel = Kernel()
    optimiser = torch.optim.Adam(kernel.parameters())
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.07 * (1 - step / STEPS)
        optimiser.zero_grad()
        torch.stack([weight * kernel.miss(rng.choice(frames), count) for count, weight in TRIALS]).sum().backward()
        nn.utils.clip_grad_norm_(kernel.parameters(), 0.3)
        optimiser.step()
    values = {name: kernel.get_parameter(name).exp() for name in ("trend", "broad", "rough")}
    values["sizes"] = torch.cat([kernel.sizes[:, :1].exp(), kernel.sizes[:, 1:]], 1).flatten()
    return {name: [round(number, 2) for number in value.tolist()] for name, value in values.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--data", "--run", "--model"):
        parser.add_argument(name, type=Path, required=True, help="as for dedn.train, after it has run")
    options = parser.parse_args()
    sets = {name: read_set(options.data / name) for name in train.SETS}
    _, examples = train.train_opinion(
        train.Run(options.run, sets, train.STEPS, cache(PhotoEncoder), VARIANTS, 0, None, torch.device("cpu"))
    )
    judge, rng = load_model(options.model).detector.judge, random.Random(0)
    current = [example for example in examples if example.errors][: 2 * len(sets[train.CURRENT])]
    for make, pool in ((current_map, current), (dated_map, examples[: len(sets[train.ROOMS])])):
        frames = [spots_of(example, make(example, rng), judge) for example in rng.sample(pool, FRAMES)]
        print(make.__name__, json.dumps(fitted(frames, rng)))


if __name__ == "__main__":
    main()
