"""Fine-tunes the detector on your photos, predictions and truth, and tests it on scenes that it was not shown."""

import argparse
import hashlib
import json
import re
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from dedn.command import InputError, count, plain_errors, positive_number, tell
from dedn.data.examples import VARIANTS, Example
from dedn.export import ENCODER_FILE, MANIFEST_FILE, WEIGHTS_FILE, export, write_whole
from dedn.load import Model, load_encoder, load_model
from dedn.stages.fitting import kept
from dedn.tuning.examples import user_examples
from dedn.tuning.inspector import CHECKOUT, Inspector, UserFrame, open_inspector
from dedn.tuning.report import table, what_got_worse
from dedn.tuning.scenes import listed, split_scenes, thinned
from dedn.tuning.stages import tune

REPORT_FILE = "held-out.json"
SOME_FRAMES_FAILED = 1
WORSE = 3


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    """Also gives the arguments for reading and scoring the files."""
    epilog = (
        "It also takes the options of `depth-inspector detect` that say how files are read and scored, such as "
        "--pred-kind, --truth-unit, --list, --max-depth, --shape-only, --encoder and --backend."
    )
    parser = argparse.ArgumentParser("python -m dedn.finetune", description=__doc__, epilog=epilog, allow_abbrev=False)
    add = parser.add_argument
    add("--rgb", required=True, help="the photos, with a subfolder for each scene")
    add("--pred", required=True, action="append", help="your model's predictions")
    add("--truth", required=True, help="the true depth, which may be sparse")
    add("--out", type=Path, required=True, help="for the new weights; a run that was cut short resumes there")
    add("--overwrite", action="store_true", help="replace the weights that --out holds")
    add("--model", type=Path, default=CHECKOUT / "models/weights", help="where to start (default: the shipped weights)")
    add("--scene-pattern", type=pattern, metavar="REGEX", help="the part of a frame's name that is its scene")
    add("--hold-out", action="append", default=[], metavar="SCENE", help="repeatable (default: a fifth of the scenes)")
    add("--threshold", type=positive_number, help="for F1 (default: 0.15 metres, or 5 percent for the shape alone)")
    add("--frames", type=count, default=1000, help="train on at most so many, which keep 5 MB each (default: 1000)")
    add("--held-out-frames", type=count, default=100, metavar="FRAMES", help="score at most so many (default: 100)")
    add("--length", type=positive_number, default=1, help="multiplies the number of steps")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="cpu, cuda or cuda:N")
    add("--bfloat16", action="store_true", help="for the photo encoder, where the processor has it")
    options, reading = parser.parse_known_args()
    reading += [f"--pred={path}" for path in options.pred]
    shared = ("rgb", "truth", "out", "model", "threshold")
    return options, reading + [f"--{name}={vars(options)[name]}" for name in shared if vars(options)[name] is not None]


def find_device(name: str) -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    known = ["cpu", "cuda", *gpus] if gpus else ["cpu"]
    if name not in known:
        raise InputError(f"--device {name}: PyTorch {torch.__version__} can use only {', '.join(known)} here.")
    return torch.device(name)


def check_out(options: argparse.Namespace) -> None:
    if options.out.exists() and options.out.samefile(options.model):
        raise InputError(f"{options.out}: these are the weights to start from, which stay. Name another --out.")
    for name in (MANIFEST_FILE, WEIGHTS_FILE, ENCODER_FILE, REPORT_FILE):
        if (options.out / name).exists() and not options.overwrite:
            raise InputError(f"{options.out / name}: this file exists. --overwrite replaces it.")


def usable_frames(inspector: Inspector, names: list[str], use: str, skipped: list[str]) -> Iterator[UserFrame]:
    """A bad frame is listed, and costs only itself."""
    for name in tqdm(names, f"frames to {use}", mininterval=5):
        try:
            yield inspector.read(name)
        except InputError as error:
            tell(f"Skipped {name}. {error}")
            skipped.append(name)
    if set(names) <= set(skipped):
        raise InputError(f"None of the {len(names)} frames to {use} could be used.")


def digest(*parts: object) -> str:
    """Names a kept result after all that it depends on, so that a stale one is never found."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def train(
    options: argparse.Namespace, inspector: Inspector, model: Model, scenes: dict[str, str], skipped: list[str]
) -> Path:
    """Gives the folder of the new weights, within the run's own."""
    device, tokens = options.device, model.tokens
    encoder = load_encoder(model, inspector.encoder_file, options.bfloat16).to(device)
    encoding = [hashlib.sha256(inspector.encoder_file.read_bytes()).hexdigest(), encoder.taps, tokens, options.bfloat16]
    cache = options.out / "run/frames"
    cache.mkdir(parents=True, exist_ok=True)

    def encode(frame: UserFrame) -> list[dict[str, Any]]:
        return [vars(example) for example in user_examples(encoder, frame, scenes[frame.name], tokens, VARIANTS)]

    examples, keys = [], []
    for frame in usable_frames(inspector, list(scenes), "train on", skipped):
        keys.append(digest(frame.name, scenes[frame.name], frame.digest, encoding))
        examples += [Example(**fields) for fields in kept(cache / f"{keys[-1]}.pt", partial(encode, frame))]
    run = options.out / "run" / digest(keys, model.manifest["sha256"], options.length, inspector.shape_only)
    run.mkdir(exist_ok=True)
    tune(model.detector, examples, run, options.length, device, inspector.shape_only)
    export(model.detector, encoder, tokens, run / "model")
    if (model.folder / ENCODER_FILE).exists():
        shutil.copyfile(model.folder / ENCODER_FILE, run / "model" / ENCODER_FILE)
    return run / "model"


def deliver(candidate: Path, out: Path, encoder_file: Path) -> None:
    # An encoder that other weights left here would be taken for this model's own.
    if (out / ENCODER_FILE).exists() and not encoder_file.samefile(out / ENCODER_FILE):
        (out / ENCODER_FILE).unlink()
    for name in (ENCODER_FILE, REPORT_FILE, WEIGHTS_FILE, MANIFEST_FILE):
        if (candidate / name).exists():
            write_whole(out / name, (candidate / name).read_bytes())


def fine_tune(options: argparse.Namespace, inspector: Inspector, model: Model) -> int:
    split = split_scenes(inspector.names, options.scene_pattern, options.hold_out)
    training, held_out = thinned(split.training, options.frames), thinned(split.held_out, options.held_out_frames)
    tell(f"Training on {len(training)} frames of {listed(split.training)}.")
    tell(f"Holding out {len(held_out)} frames of {listed(split.held_out)}.")
    skipped: list[str] = []
    scored = [frame.name for frame in usable_frames(inspector, list(held_out), "hold out", skipped)]
    candidate = train(options, inspector, model, training, skipped)

    tell("Scoring the held-out frames with the old weights, and then with the new.")
    before, after = inspector.score(model.folder, scored), inspector.score(candidate, scored)
    report = {"formatVersion": 1, "startedFrom": model.manifest["sha256"], "threshold": inspector.threshold}
    report |= {"trainingScenes": list(split.training), "heldOutScenes": list(split.held_out), "heldOutFrames": scored}
    report |= {"skipped": skipped, "before": before, "after": after}
    write_whole(candidate / REPORT_FILE, json.dumps(report, indent=1).encode() + b"\n")
    print(table(before, after, inspector.threshold), flush=True)
    if worse := what_got_worse(before, after):
        tell(f"The new weights are worse on the held-out scenes, in {' and in '.join(worse)}. More scenes may help.")
        tell(f"They were not put in {options.out}. To try them all the same, use --model {candidate}")
        return WORSE
    deliver(candidate, options.out, inspector.encoder_file)
    tell(f"Use the new weights with --model {options.out}. You may delete {options.out / 'run'}.")
    return SOME_FRAMES_FAILED if skipped or inspector.refused_files else 0


@plain_errors()
def main() -> int:
    options, reading = parse_options()
    options.device = find_device(options.device)
    model = load_model(options.model)
    check_out(options)
    with open_inspector(reading) as inspector:
        return fine_tune(options, inspector, model)


if __name__ == "__main__":
    sys.exit(main())
