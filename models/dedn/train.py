"""Trains the whole detector and exports it. Run it again after an interruption, and it goes on from there."""

import argparse
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.data.examples import FOLDS, Example, vary, with_prediction
from dedn.data.frames import Frame, read_set
from dedn.export import export
from dedn.grid import TOKENS
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.fitting import kept
from dedn.stages.opinion import left_out_opinion, train_heads
from dedn.stages.ordinary import train_ordinary
from dedn.stages.posed_views import real_partner, sweep_pairs, train_sweep_fusion
from dedn.stages.single_view import distil, train_decoder
from dedn.stages.unposed_views import train_view_fusion, warped_example

ROOMS = "nyu-train"
SEQUENCES = ("cabinet", "desk", "livingroom")
VARIANTS = 4
HEAD_WIDTH = 64
PAIRS_PER_POSED_FRAME = 2
WARPED_EVERY = 3  # frames get a second view for the Siamese fusion, which costs a pass of the photo encoder
STEPS = {"ordinary": 1000, "head": 2400, "distillation": 400, "decoder": 2400, "view": 500, "sweep": 1500}


@dataclass
class Run:
    folder: Path
    rooms: list[Frame]
    sequences: dict[str, list[Frame]]
    steps: dict[str, int]
    encoder: Callable[[], PhotoEncoder]

    def examples(self, name: str, make: Callable[[], Iterable[Example]]) -> list[Example]:
        stored = kept(self.folder / f"examples-{name}.pt", lambda: [vars(e) for e in tqdm(make(), name, mininterval=5)])
        return [Example(**fields) for fields in stored]

    def varied(self, frames: list[Frame], variant: int) -> list[Example]:
        name = f"{frames[0].folder.name}-{variant}"
        return self.examples(name, lambda: (vary(self.encoder(), frame, variant) for frame in frames))


@torch.no_grad()
def described(detector: Detector, examples: list[Example], path: Path) -> list[Example]:
    """The examples with their second opinion and their projected tokens."""

    def describe(example: Example) -> dict[str, Tensor]:
        projected = detector.projection(example.patches.float())
        return {"opinion": left_out_opinion(detector, example), "projected": projected}

    stored = kept(path, lambda: [describe(example) for example in tqdm(examples, path.stem, mininterval=5)])
    return [replace(example, **fields) for example, fields in zip(examples, stored, strict=True)]


def train_one_view(run: Run, ordinary: dict[str, Tensor]) -> tuple[Detector, dict[Path, Example]]:
    """Also gives each frame's unvaried example, by the frame's path."""
    rooms = [
        with_prediction(example, variant, "ordinary", ordinary[example.name])
        for variant in range(VARIANTS)
        for example in run.varied(run.rooms, variant)
    ]
    posed = [example for frames in run.sequences.values() for example in run.varied(frames, 0)]
    examples = posed + rooms
    detector = Detector(examples[0].patches.shape[1], FOLDS, HEAD_WIDTH).eval()
    tokens = torch.cat([example.patches[0].flatten(1).T[::11] for example in rooms[::3]]).float()
    detector.standardiser.fit(tokens)
    detector.projection.fit(tokens)
    train_heads(detector, examples, run.folder, run.steps["head"])
    examples = described(detector, examples, run.folder / "opinions.pt")
    distil(detector.view.depth, examples, run.folder, run.steps["distillation"])
    train_decoder(detector, examples, run.folder, run.steps["decoder"])
    frames = [frame for frames in [*run.sequences.values(), run.rooms] for frame in frames]
    return detector, {frame.path: example for frame, example in zip(frames, examples, strict=False)}


def train_more_views(run: Run, detector: Detector, plain: dict[Path, Example]) -> None:
    posed = [(frame, frames) for frames in run.sequences.values() for frame in frames] * PAIRS_PER_POSED_FRAME
    sources = [(frame, sequence, plain[frame.path]) for frame, sequence in posed + [(room, []) for room in run.rooms]]
    swept = kept(run.folder / "sweeps.pt", lambda: sweep_pairs(sources))
    train_sweep_fusion(detector, swept, run.folder, run.steps["sweep"])

    rooms = run.rooms[::WARPED_EVERY]
    warped = run.examples("warped", lambda: (warped_example(run.encoder(), room, plain[room.path]) for room in rooms))
    warped = described(detector, warped, run.folder / "warped-opinions.pt")
    rng = random.Random(0)
    pairs = [(plain[room.path], example) for room, example in zip(rooms, warped, strict=True)]
    pairs += [(plain[frame.path], plain[real_partner(frame, frames, rng).path]) for frame, frames in posed[::3]]
    train_view_fusion(detector, pairs, run.folder, run.steps["view"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=f"holds {ROOMS}, {', '.join(SEQUENCES)}")
    parser.add_argument("--run", type=Path, default=Path("runs/default"), help="for caches and checkpoints, 4 GB")
    parser.add_argument("--out", type=Path, default=Path("weights"), help="for manifest.json and dedn.safetensors")
    parser.add_argument("--length", type=float, default=1, help="multiplies every stage's number of steps")
    options = parser.parse_args()
    options.run.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    sequences = {name: read_set(options.data / name) for name in SEQUENCES}
    steps = {stage: max(round(count * options.length), 1) for stage, count in STEPS.items()}
    run = Run(options.run, read_set(options.data / ROOMS), sequences, steps, cache(PhotoEncoder))

    ordinary = kept(
        run.folder / "ordinary-predictions.pt", lambda: train_ordinary(run.rooms, run.folder, steps["ordinary"])
    )
    detector, plain = train_one_view(run, ordinary)
    train_more_views(run, detector, plain)
    export(detector, run.encoder(), TOKENS, options.out)


if __name__ == "__main__":
    main()
