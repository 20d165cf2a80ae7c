"""Fits how far other photos are followed, and the spread that is left, into src/evidence/views/weighting.json."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dedn.data.view_trials import TRIALS, write_trials

ROOT = Path(__file__).resolve().parents[2]
CELLS, HIDDEN, STEPS, BATCH, DRAWN = 3000, 32, 1500, 48, 200
MOST_SHARE = 1.6  # as in src/evidence/views/weighting.ts
NOISE = 0.4  # on the cues of a whole frame, by which so few frames could otherwise be told apart
FAR_OUT = 6  # in scales: the truth's own faults lie past this, and count for less
OF_ERROR = 2  # the weight of the error that is left, beside the likelihood
OF_HARM = 4  # and of what a frame's error grows by, since more views must not be worse than one photo


class Frames(NamedTuple):
    """Frames × cells × channels. The last three have one cell."""

    prediction: Tensor
    surface: Tensor
    moves: Tensor
    cells: Tensor
    spreads: Tensor
    truth: Tensor
    whole: Tensor
    has_scale: Tensor
    weight: Tensor


def read_frames(run: Path) -> Frames:
    frames = []
    for k, trial in enumerate(TRIALS):
        for path in sorted((run / str(k) / "cues").glob("*.npz")):
            cues = {name: torch.from_numpy(values).float() for name, values in np.load(path).items()}
            truth = F.interpolate(
                torch.load(run / str(k) / "truth" / f"{path.stem}.pt"), cues["surface"].shape, mode="nearest-exact"
            )
            valid = truth.flatten().isfinite().nonzero()[:, 0]
            chosen = valid[torch.randint(len(valid), (CELLS,))]
            maps = (*(cues[name] for name in ("prediction", "surface", "moves", "cells", "spreads")), truth)
            drawn = [own.reshape(-1, truth.numel()).T[chosen] for own in maps]
            frames.append(
                [*drawn, cues["whole"], torch.tensor([[trial.metres]]), torch.tensor([[float(trial.weight)]])]
            )
    return Frames(*(torch.stack(parts) for parts in zip(*frames, strict=True)))


def shape_error(depth: Tensor, truth: Tensor, has_scale: Tensor) -> Tensor:
    """What is left after the best scale, or after the best scale and shift in inverse depth."""
    columns = torch.cat([(truth - depth).exp(), truth.exp()], 2)
    with torch.no_grad():
        weights = torch.ones_like(truth)
        for _ in range(4):
            weighted = (columns * weights).mT
            line = torch.linalg.solve(weighted @ columns + 1e-4 * torch.eye(2), weighted.sum(2, keepdim=True))
            weights = 1 / (columns @ line - 1).abs().clamp_min(0.01)
        scale = (truth - depth).median(1, keepdim=True).values
    return torch.where(has_scale, truth - depth - scale, (columns @ line).clamp_min(0.1).log())


class Weighting(nn.Module):
    def __init__(self, frames: Frames) -> None:
        super().__init__()
        self.whole = nn.Linear(frames.whole.shape[2], HIDDEN)
        self.cells = nn.Linear(frames.cells.shape[2], HIDDEN, bias=False)
        self.outputs = nn.Linear(HIDDEN, frames.moves.shape[2] + frames.spreads.shape[2])
        self.outputs.weight.data *= 0.1

    def forward(self, frames: Frames) -> tuple[Tensor, Tensor]:
        """The size of the error that is left, and the logistic's scale."""
        outputs = self.outputs((self.whole(frames.whole) + self.cells(frames.cells)).relu())
        shares, logs = outputs.tensor_split([frames.moves.shape[2]], 2)
        depth = frames.surface + (MOST_SHARE * shares.sigmoid() * frames.moves).sum(2, keepdim=True)
        scale = (logs.exp() * frames.spreads).sum(2, keepdim=True)
        return shape_error(depth, frames.truth, frames.has_scale).abs(), scale

    def rows(self) -> dict[str, list[list[float]]]:
        layers = {"whole": self.whole, "cells": self.cells, "outputs": self.outputs}
        joined = {
            name: own.weight if own.bias is None else torch.cat([own.weight, own.bias[:, None]], 1)
            for name, own in layers.items()
        }
        return {name: [[round(weight, 3) for weight in row] for row in own.tolist()] for name, own in joined.items()}


def fitted(frames: Frames) -> Weighting:
    weighting = Weighting(frames)
    optimiser = torch.optim.AdamW(weighting.parameters(), weight_decay=0.1)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.02 * min(1, 2 * (1 - step / STEPS))
        chosen = torch.multinomial(frames.weight.flatten(), BATCH, replacement=True)[:, None]
        cells = torch.randint(CELLS, (DRAWN,))
        batch = Frames(*(part[chosen, cells if part.shape[1] > 1 else cells[:1] * 0] for part in frames))
        noise = NOISE * frames.whole.std(0) * torch.randn_like(batch.whole)
        error, scale = weighting(batch._replace(whole=batch.whole + noise))
        z = error / scale
        z = z.clamp_max(FAR_OUT) + FAR_OUT * (z.clamp_min(FAR_OUT) / FAR_OUT).log()
        loss = (z + 2 * F.softplus(-z) + scale.log() + OF_ERROR * error / batch.spreads[..., :1]).mean()
        before = shape_error(batch.prediction, batch.truth, batch.has_scale).abs()
        loss += OF_HARM * ((error - before).mean(1).relu() / batch.spreads[:, 0, :1]).mean()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weighting.parameters(), 1)
        optimiser.step()
    return weighting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of sets, as for dedn.train")
    parser.add_argument(
        "--run", type=Path, required=True, help="keeps the frames' cues; empty it to measure them again"
    )
    options = parser.parse_args()
    data, run = options.data.resolve(), options.run.resolve()
    if not (run / "measured").exists():
        subprocess.run(["npx", "tsx", "scripts/evidence/view-cues.ts", write_trials(data, run)], cwd=ROOT, check=True)
        (run / "measured").touch()
    torch.manual_seed(0)
    target = ROOT / "src/evidence/views/weighting.json"
    target.write_text(json.dumps(fitted(read_frames(run)).rows()))
    subprocess.run(["npx", "biome", "format", "--write", target], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
