"""Trains the Siamese fusion, with the rest frozen so that one view's verdict stays as it is."""

import random
from pathlib import Path

import torch
from torch import Tensor

from dedn.data.examples import Example, jitter_colours, make_example
from dedn.data.frames import Frame
from dedn.data.warped_views import seen_from_nearby
from dedn.data.wrong_depth import wrong_depth
from dedn.nets.detector import Detector
from dedn.nets.photo_encoder import PhotoEncoder
from dedn.stages.fitting import fit
from dedn.stages.single_view import stack, view_input

BATCH = 8
MATCHING_NOISE = 0.04  # in use, the opinions' difference comes from matched corners, not from the truth
UNRELATED = 0.05  # of partners show another scene, so that the network learns to pass over those


def warped_example(encoder: PhotoEncoder, frame: Frame, example: Example) -> Example:
    rng = random.Random(f"{frame.name}/warped")
    truth = frame.log_depth("truth")
    photo, seen, predictions = seen_from_nearby(frame.photo(), truth, example.predictions, frame.camera, rng)
    return make_example(encoder, frame.name, example.fold, jitter_colours(photo, rng), seen, predictions)


def opinion_error(example: Example) -> Tensor:
    return (example.opinion - example.truth).nanmedian()


def train_view_fusion(detector: Detector, pairs: list[tuple[Example, Example]], run: Path, steps: int) -> None:
    def loss(rng: random.Random) -> Tensor:
        views, partners, truths, differences = [], [], [], []
        for pair in rng.choices(pairs, k=BATCH):
            example, partner = rng.sample(pair, 2)
            # One model made both predictions, so they go wrong in the same manner, though not in the same places.
            manner = rng.random()
            views.append(view_input(example, wrong_depth(example, random.Random(manner))))
            if rng.random() < UNRELATED:
                partner, manner = rng.choice(pairs)[1], rng.random()
            partners.append(view_input(partner, wrong_depth(partner, random.Random(manner))))
            truths.append(example.truth)
            differences.append(opinion_error(partner) - opinion_error(example) + rng.gauss(0, MATCHING_NOISE))
        view = stack(views)
        with torch.no_grad():
            encoded, others = detector.view(view), detector.view(stack(partners))
        fused = detector.view_fusion(encoded, [others], torch.stack(differences).view(-1, 1, 1, 1))
        return detector.decoder(fused, leant=False).loss(torch.cat(truths) - view.prediction)

    detector.decoder.requires_grad_(False)
    fit(detector.view_fusion, loss, run / "view-fusion.pt", steps, pace=0.1)
