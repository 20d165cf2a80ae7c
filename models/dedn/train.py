"""Trains the whole detector and exports it. Run it again after an interruption, and it goes on from there."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.command import InputError, add_device_option, count, plain_errors, positive_number
from dedn.data.examples import CLOSE_UP, FOLDS, VARIANTS, Example, vary, with_prediction
from dedn.data.frames import Frame, read_set
from dedn.export import check_out, export
from dedn.grid import TOKENS
from dedn.load import load_model, read_first_release
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.familiarity import fit_familiarity
from dedn.stages.fitting import claim, kept, scaled_steps
from dedn.stages.opinion import left_out_opinion, train_heads
from dedn.stages.ordinary import train_ordinary
from dedn.stages.shape import train_judge

ROOMS = "nyu-train"
CURRENT = "sun3d-train"  # has a current model's maps
RENDERED = "replica"
SEQUENCES = ("cabinet", "desk", "livingroom")
SETS = (ROOMS, CURRENT, RENDERED, *SEQUENCES)
FEW_VARIANTS = 2  # for videos of one place, whose frames vary each other
HEAD_WIDTH = 96
EVERY = 3  # frames get a close-up
REUSED_PARTS = ("standardiser", "heads", "projection")
STEPS = {"ordinary": 1000, "heads": 3000, "judge": 2700}


@dataclass
class Run:
    folder: Path
    sets: dict[str, list[Frame]]
    steps: dict[str, int]
    encoder: Callable[[], PhotoEncoder]
    variants: int
    seed: int
    reused: Detector | None
    device: torch.device

    def examples(self, name: str, make: Callable[[], Iterable[Example]]) -> list[Example]:
        stored = kept(self.folder / f"examples-{name}.pt", lambda: [vars(e) for e in tqdm(make(), name, mininterval=5)])
        return [Example(**fields) for fields in stored]

    def varied(self, name: str, variant: int) -> list[Example]:
        frames = self.sets[name][:: EVERY if variant == CLOSE_UP else 1]
        return self.examples(f"{name}-{variant}", lambda: (vary(self.encoder(), frame, variant) for frame in frames))

    def variants_of(self, name: str) -> range:
        return range(self.variants if name in (ROOMS, CURRENT) else min(self.variants, FEW_VARIANTS))


@torch.no_grad()
def described(detector: Detector, examples: list[Example], path: Path) -> list[Example]:
    """The examples with their second opinion and their projected tokens."""

    def describe(example: Example) -> dict[str, Tensor]:
        projected = detector.projection(example.patches.float())
        return {"opinion": left_out_opinion(detector, example), "projected": projected}

    stored = kept(path, lambda: [describe(example) for example in tqdm(examples, path.stem, mininterval=5)])
    return [replace(example, **fields) for example, fields in zip(examples, stored, strict=True)]


def train_opinion(run: Run) -> tuple[Detector, list[Example]]:
    """Also gives every example. The unvaried ones come first, in the order of the sets and of their frames."""
    rooms = run.sets[ROOMS]
    ordinary = kept(
        run.folder / "ordinary-predictions.pt", lambda: train_ordinary(rooms, run.folder, run.steps["ordinary"])
    )

    def varied(name: str, variant: int) -> list[Example]:
        examples = run.varied(name, variant)
        return (
            [with_prediction(e, variant, "ordinary", ordinary[e.name]) for e in examples] if name == ROOMS else examples
        )

    examples = [e for v in range(run.variants) for name in SETS if v in run.variants_of(name) for e in varied(name, v)]
    close_ups = [example for name in SETS for example in varied(name, CLOSE_UP)]
    torch.manual_seed(run.seed)
    detector = Detector(examples[0].patches.shape[1], FOLDS, HEAD_WIDTH).eval()
    if run.reused:
        for part in REUSED_PARTS:
            setattr(detector, part, getattr(run.reused, part))
    else:
        by_set = [e for name in SETS for v in run.variants_of(name) for e in run.varied(name, v)]
        tokens = torch.cat([example.patches[0].flatten(1).T[::11] for example in by_set[::3]]).float()
        detector.standardiser.fit(tokens)
        detector.projection.fit(tokens)
        frames = [frame for name in SETS for frame in run.sets[name]]
        train_heads(detector, run.encoder(), frames, run.folder, run.steps["heads"])
    every = described(detector, examples + close_ups, run.folder / "opinions.pt")
    return detector, fit_familiarity(
        detector, every[: len(rooms)], every[len(rooms) : len(examples)], every[len(examples) :]
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help=f"holds {', '.join(SETS)}")
    add("--run", type=Path, default=Path("runs/default"), help="for caches and checkpoints, 8 GB")
    add("--out", type=Path, required=True, help="for manifest.json and dedn.safetensors")
    add("--overwrite", action="store_true", help="replace the weights that --out holds")
    add("--length", type=positive_number, default=1, help="multiplies every stage's number of steps")
    add("--variants", type=count, default=VARIANTS, help="of each room's photo: itself, flipped, and then zoomed")
    add("--seed", type=int, default=0, help="of the first weights; the batches stay the same")
    add("--carry", type=Path, help="weights whose first release's network goes along, for the fits made with it")
    add("--reuse", type=Path, help="a model trained on this data, whose second opinion is kept")
    add("--bfloat16", action="store_true", help="for the photo encoder, where the processor has it")
    add_device_option(parser)
    return parser.parse_args()


@plain_errors()
def main() -> None:
    options = parse_options()
    reused = load_model(options.reuse) if options.reuse else None
    if reused and (len(reused.detector.heads), reused.tokens) != (FOLDS, TOKENS):
        raise InputError(f"{options.reuse}: this command did not train it, so its parts do not fit.")
    carried = read_first_release(options.carry) if options.carry else None
    check_out(options.out, options.overwrite, options.reuse)
    run = Run(
        folder=options.run,
        sets={name: read_set(options.data / name) for name in SETS},
        steps=scaled_steps(STEPS, options.length),
        encoder=cache(lambda: PhotoEncoder(bfloat16=options.bfloat16).to(options.device)),
        variants=options.variants,
        seed=options.seed,
        reused=reused.detector if reused else None,
        device=options.device,
    )
    settings = {f"--{name}": vars(options)[name] for name in ("length", "variants", "bfloat16", "seed")}
    claim(
        run.folder, settings | {"--reuse": reused and reused.manifest["sha256"], "--data": str(options.data.resolve())}
    )

    torch.manual_seed(0)
    detector, examples = train_opinion(run)
    train_judge(detector.judge, examples, run.folder, run.steps["judge"], run.device)
    export(detector, run.encoder(), TOKENS, options.out, carried)


if __name__ == "__main__":
    main()
