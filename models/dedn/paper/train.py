"""Trains the paper's configuration and exports it. Run it again after an interruption, and it goes on from there."""

import argparse
from pathlib import Path

import torch

from dedn.command import add_device_option, plain_errors, positive_number
from dedn.data.frames import read_set
from dedn.export import check_out
from dedn.paper.correction import CANDIDATES, absrel_by_step
from dedn.paper.export import export
from dedn.paper.network import PaperNetwork
from dedn.paper.resnet import imagenet_resnet
from dedn.paper.stages import STEPS, Training
from dedn.paper.views import Source
from dedn.stages.fitting import claim, kept, scaled_steps
from dedn.stages.ordinary import train_ordinary
from dedn.train import ROOMS, SEQUENCES
from dedn.train import STEPS as DEFAULT_STEPS

HELD_OUT_EVERY = 25  # rooms choose DECN's step: on rooms that it knows by heart, the network would earn too long a one


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=f"holds {ROOMS}, {', '.join(SEQUENCES)}")
    parser.add_argument("--out", type=Path, required=True, help="for manifest.json and dedn.safetensors")
    parser.add_argument("--overwrite", action="store_true", help="replace the weights that --out holds")
    parser.add_argument("--run", type=Path, default=Path("runs/paper"), help="for checkpoints, 0.7 GB")
    parser.add_argument("--threshold", type=positive_number, default=0.15, help="t, in metres")
    parser.add_argument("--length", type=positive_number, default=1, help="multiplies every stage's number of steps")
    add_device_option(parser)
    parser.add_argument("--bfloat16", action="store_true", help="several times faster where the processor has it")
    return parser.parse_args()


def train(options: argparse.Namespace) -> None:
    check_out(options.out, options.overwrite)
    rooms = read_set(options.data / ROOMS)
    sequences = [read_set(options.data / name) for name in SEQUENCES]
    claim(options.run, {"architecture": "paper", "--threshold": options.threshold, "--length": options.length})
    steps = scaled_steps(STEPS | {"ordinary": DEFAULT_STEPS["ordinary"]}, options.length)
    torch.manual_seed(0)
    ordinary = kept(
        options.run / "ordinary-predictions.pt", lambda: train_ordinary(rooms, options.run, steps["ordinary"])
    )
    held_out = sorted({room.scene for room in rooms})[::HELD_OUT_EVERY]
    unseen = [Source(room, [], ordinary[room.name]) for room in rooms if room.scene in held_out]
    sources = [Source(room, [], ordinary[room.name]) for room in rooms if room.scene not in held_out]
    sources += [Source(frame, sequence) for sequence in sequences for frame in sequence]

    torch.manual_seed(0)
    network = PaperNetwork(imagenet_resnet()).eval()
    network.to(options.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    training = Training(network, sources, options.threshold, options.run, steps, options.bfloat16)
    training.distil()
    training.train_one_view()
    training.train_two_views()
    scores = kept(options.run / "step.pt", training.precision()(lambda: absrel_by_step(network, unseen)))
    for step, absrel in scores.items():
        print(f"AbsRel on {len(unseen)} held-out frames, with a step of {step} m: {absrel:.4f}")
    export(network.cpu(), options.threshold, min(CANDIDATES, key=scores.__getitem__), options.out)


def main() -> None:
    with plain_errors():
        train(parse_options())


if __name__ == "__main__":
    main()
