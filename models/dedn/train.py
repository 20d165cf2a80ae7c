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

from dedn.command import InputError, count, plain_errors, positive_number
from dedn.data.examples import FOLDS, VARIANTS, Example, vary, with_prediction
from dedn.data.frames import Frame, read_set
from dedn.export import check_out, export
from dedn.grid import TOKENS
from dedn.load import load_model
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.fitting import claim, kept, scaled_steps
from dedn.stages.opinion import left_out_opinion, train_heads
from dedn.stages.ordinary import train_ordinary
from dedn.stages.posed_views import real_partner, sweep_pairs, train_sweep_fusion
from dedn.stages.single_view import distil, train_decoder
from dedn.stages.unposed_views import train_view_fusion, warped_example

ROOMS = "nyu-train"
SEQUENCES = ("cabinet", "desk", "livingroom")
HEAD_WIDTH = 64
PAIRS_PER_POSED_FRAME = 2
WARPED_EVERY = 3  # frames get a second view for the Siamese fusion, which costs a pass of the photo encoder
REUSED_PARTS = ("standardiser", "heads", "projection", "sweep_fusion")  # none reads the depth encoder's features
STEPS = {"ordinary": 1000, "head": 2400, "distillation": 400, "decoder": 2400, "view": 500, "sweep": 1500}


@dataclass
class Run:
    folder: Path
    rooms: list[Frame]
    sequences: dict[str, list[Frame]]
    steps: dict[str, int]
    encoder: Callable[[], PhotoEncoder]
    variants: int
    seed: int
    distillation: bool
    reused: Detector | None

    def own_folder(self) -> Path:
        """For the stages that depend on the seed and on distillation. Runs that differ in those share the rest."""
        folder = self.folder / f"seed-{self.seed}-{'with' if self.distillation else 'without'}-distillation"
        folder.mkdir(exist_ok=True)
        return folder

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
        for variant in range(run.variants)
        for example in run.varied(run.rooms, variant)
    ]
    posed = [example for frames in run.sequences.values() for example in run.varied(frames, 0)]
    examples = posed + rooms
    torch.manual_seed(run.seed)
    detector = Detector(examples[0].patches.shape[1], FOLDS, HEAD_WIDTH).eval()
    if run.reused:
        for part in REUSED_PARTS:
            setattr(detector, part, getattr(run.reused, part))
    else:
        tokens = torch.cat([example.patches[0].flatten(1).T[::11] for example in rooms[::3]]).float()
        detector.standardiser.fit(tokens)
        detector.projection.fit(tokens)
        train_heads(detector, examples, run.folder, run.steps["head"])
    examples = described(detector, examples, run.folder / "opinions.pt")
    if run.distillation:
        distil(detector.view.depth, examples, run.own_folder(), run.steps["distillation"])
    train_decoder(detector, examples, run.own_folder(), run.steps["decoder"])
    frames = [frame for frames in [*run.sequences.values(), run.rooms] for frame in frames]
    return detector, {frame.path: example for frame, example in zip(frames, examples, strict=False)}


def train_more_views(run: Run, detector: Detector, plain: dict[Path, Example]) -> None:
    posed = [(frame, frames) for frames in run.sequences.values() for frame in frames] * PAIRS_PER_POSED_FRAME
    if not run.reused:
        sources = [(frame, frames, plain[frame.path]) for frame, frames in posed + [(room, []) for room in run.rooms]]
        swept = kept(run.folder / "sweeps.pt", lambda: sweep_pairs(sources))
        train_sweep_fusion(detector, swept, run.own_folder(), run.steps["sweep"])

    rooms = run.rooms[::WARPED_EVERY]
    warped = run.examples("warped", lambda: (warped_example(run.encoder(), room, plain[room.path]) for room in rooms))
    warped = described(detector, warped, run.folder / "warped-opinions.pt")
    rng = random.Random(0)
    pairs = [(plain[room.path], example) for room, example in zip(rooms, warped, strict=True)]
    pairs += [(plain[frame.path], plain[real_partner(frame, frames, rng).path]) for frame, frames in posed[::3]]
    train_view_fusion(detector, pairs, run.own_folder(), run.steps["view"])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help=f"holds {ROOMS}, {', '.join(SEQUENCES)}")
    add("--run", type=Path, default=Path("runs/default"), help="for caches and checkpoints, 4 GB")
    add("--out", type=Path, required=True, help="for manifest.json and dedn.safetensors")
    add("--overwrite", action="store_true", help="replace the weights that --out holds")
    add("--length", type=positive_number, default=1, help="multiplies every stage's number of steps")
    add("--variants", type=count, default=VARIANTS, help="of each room's photo: itself, flipped, and then zoomed")
    add("--seed", type=int, default=0, help="of the first weights; the batches stay the same")
    add("--no-distillation", action="store_true", help="the depth encoder starts from random weights")
    add("--reuse", type=Path, help="a model trained on this data, whose second opinion and sweep fusion are kept")
    add("--bfloat16", action="store_true", help="for the photo encoder, where the processor has it")
    return parser.parse_args()


@plain_errors()
def main() -> None:
    options = parse_options()
    reused = load_model(options.reuse) if options.reuse else None
    if reused and (len(reused.detector.heads), reused.tokens) != (FOLDS, TOKENS):
        raise InputError(f"{options.reuse}: this command did not train it, so its parts do not fit.")
    check_out(options.out, options.overwrite, options.reuse)
    run = Run(
        folder=options.run,
        rooms=read_set(options.data / ROOMS),
        sequences={name: read_set(options.data / name) for name in SEQUENCES},
        steps=scaled_steps(STEPS, options.length),
        encoder=cache(lambda: PhotoEncoder(bfloat16=options.bfloat16)),
        variants=options.variants,
        seed=options.seed,
        distillation=not options.no_distillation,
        reused=reused.detector if reused else None,
    )
    settings = {f"--{name}": vars(options)[name] for name in ("length", "variants", "bfloat16")}
    # The heads are among the shared stages, and depend on the seed unless they are reused.
    settings |= {"--reuse": reused and reused.manifest["sha256"], "--seed": None if reused else options.seed}
    claim(run.folder, settings | {"--data": str(options.data.resolve())})

    torch.manual_seed(0)
    ordinary = kept(
        run.folder / "ordinary-predictions.pt", lambda: train_ordinary(run.rooms, run.folder, run.steps["ordinary"])
    )
    detector, plain = train_one_view(run, ordinary)
    train_more_views(run, detector, plain)
    export(detector, run.encoder(), TOKENS, options.out)


if __name__ == "__main__":
    main()
