"""Sweeps real and warped pairs of views, then trains the network that weighs those sweeps."""

import math
import random
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.data.examples import Example
from dedn.data.frames import Frame
from dedn.data.warped_views import misjudged, nearby_camera, retaken, warp_depth, warp_photo
from dedn.data.wrong_depth import wrong_depth
from dedn.grid import fill_holes, shape_of
from dedn.nets.belief import Belief
from dedn.nets.decoder import ViewInput
from dedn.nets.detector import Detector
from dedn.stages.fitting import fit
from dedn.stages.single_view import view_input
from dedn.sweep import SweepView, sweep

BATCH = 8
PREDICTIONS_PER_PAIR = 2
Swept = dict[str, Tensor]


def real_partner(frame: Frame, sequence: list[Frame], rng: random.Random) -> Frame:
    def overlaps(other: Frame) -> bool:
        relative = frame.camera.pose.inverse() @ other.camera.pose
        return bool(relative[:3, 3].norm() < 0.45 and relative[2, 2] > math.cos(math.radians(18)))

    others = [other for other in sequence if other is not frame]
    return rng.choice([other for other in others if overlaps(other)] or others)


def partner_view(frame: Frame, sequence: list[Frame], example: Example, rng: random.Random) -> SweepView:
    cells = shape_of(example.truth)
    if sequence:
        partner = real_partner(frame, sequence, rng)
        return SweepView.of(partner.photo(), partner.camera, cells)
    truth = frame.log_depth("truth")
    camera = nearby_camera(frame.camera, truth.nanmedian().exp().item(), rng)
    photo = warp_photo(frame.photo(), frame.camera, camera, warp_depth(truth, frame.camera, camera))
    return SweepView.of(retaken(photo, rng), misjudged(camera, rng), cells)


def as_through_another_lens(example: Example, rng: random.Random) -> Example:
    """Another focal length misleads the second opinion, and most models, about the scale of the whole scene."""
    bias = rng.gauss(0, 0.17)
    predictions = {model: depth + bias for model, depth in example.predictions.items()}
    return replace(example, opinion=example.opinion + bias, predictions=predictions)


def sweep_pairs(sources: list[tuple[Frame, list[Frame], Example]]) -> list[Swept]:
    """Each source is a frame, its posed sequence (empty to warp a partner instead), and its unvaried example."""
    swept = []
    for index, (frame, sequence, plain) in enumerate(tqdm(sources, "sweeps", mininterval=5)):
        rng = random.Random(f"{frame.name}/{index}")
        torch.manual_seed(index)
        example = as_through_another_lens(plain, rng)
        view = SweepView.of(frame.photo(), frame.camera, shape_of(example.truth))
        partners = [partner_view(frame, sequence, example, rng)]
        around_opinion = sweep(view, partners, example.opinion).half()
        for _ in range(PREDICTIONS_PER_PAIR):
            prediction = fill_holes(example.truth) if rng.random() < 0.12 else wrong_depth(example, rng)
            sweeps = {"around_prediction": sweep(view, partners, prediction).half(), "around_opinion": around_opinion}
            swept.append(view_input(example, prediction)._asdict() | sweeps | {"truth": example.truth})
    return swept


def train_sweep_fusion(detector: Detector, swept: list[Swept], run: Path, steps: int) -> None:
    with torch.no_grad():
        priors = [detector(ViewInput(*(pair[name] for name in ViewInput._fields))) for pair in swept]

    def loss(rng: random.Random) -> Tensor:
        batch = rng.choices(range(len(swept)), k=BATCH)

        def gather(name: str) -> Tensor:
            return torch.cat([swept[i][name] for i in batch]).float()

        prior = Belief(torch.cat([priors[i].centre for i in batch]), torch.cat([priors[i].scale for i in batch]))
        prediction = gather("prediction")
        gap = gather("opinion") - prediction
        belief = detector.sweep_fusion(prior, gap, gather("around_prediction"), gather("around_opinion"))
        return belief.loss(gather("truth") - prediction)

    fit(detector.sweep_fusion, loss, run / "sweep-fusion.pt", steps)
