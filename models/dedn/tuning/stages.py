"""Fine-tunes the second opinion, and then the decoder. Examples stay on the CPU, and batches go to the device."""

import copy
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.data.examples import Example
from dedn.data.wrong_depth import wrong_depth
from dedn.grid import fill_holes
from dedn.nets.decoder import ViewInput
from dedn.nets.detector import Detector
from dedn.stages import opinion, single_view
from dedn.stages.fitting import depth_loss, fit, scaled_steps
from dedn.tuning.examples import MODEL, Batches

STEPS = {"head": 200, "decoder": 300}
# Shares of the first training's learning rate. A few scenes at the full rate wipe out what 250 rooms taught.
PACES = {"head": 0.01, "decoder": 0.05}
OWN_SHARE = 0.75  # of predictions are the user's as they are; the rest are other kinds of wrong depth


def tune_heads(detector: Detector, examples: list[Example], run: Path, steps: int, device: torch.device) -> None:
    """Each head leaves out the same scenes by name as in every other run, so a model can be fine-tuned again."""

    def loss(index: int, batches: Batches, rng: random.Random) -> Tensor:
        batch = batches.draw(opinion.BATCH, rng)
        patches = detector.standardiser(torch.cat([example.patches for example in batch]).to(device))
        return depth_loss(detector.heads[index](patches), torch.cat([example.truth for example in batch]).to(device))

    for index, head in enumerate(detector.heads):
        if seen := [example for example in examples if example.fold != index]:
            fit(head, partial(loss, index, Batches(seen)), run / f"head-{index}.pt", steps, PACES["head"], decay=0)


@torch.no_grad()
def for_decoder(detector: Detector, example: Example, device: torch.device) -> Example:
    """With its left-out opinion, and a prediction with no holes. There is no truth where those were."""
    patches = example.patches.to(device)
    return replace(
        example,
        predictions={MODEL: fill_holes(example.predictions[MODEL])},
        opinion=opinion.left_out_opinion(detector, replace(example, patches=patches)).cpu(),
        projected=detector.projection(patches.float()).cpu(),
    )


def tune_decoder(
    detector: Detector, examples: list[Example], run: Path, steps: int, device: torch.device, shape_only: bool
) -> None:
    """The encoders stay as they are, so that the Siamese fusion still reads the features that it learned on."""
    batches = Batches(examples)

    def draw_view(example: Example, rng: random.Random) -> ViewInput:
        prediction = example.predictions[MODEL] if rng.random() < OWN_SHARE else wrong_depth(example, rng)
        view = single_view.view_input(example, prediction)
        if shape_only:  # in use, the prediction is laid over the second opinion
            return view._replace(opinion=view.opinion - (view.opinion - prediction).mean())
        return view

    def loss(rng: random.Random) -> Tensor:
        batch = [single_view.rescaled(example, rng) for example in batches.draw(single_view.BATCH, rng)]
        views = ViewInput(*(part.to(device) for part in single_view.stack([draw_view(e, rng) for e in batch])))
        with torch.no_grad():
            # The first comes partly corrected, as it will inside the correction loop.
            views.shift[:1] = detector(ViewInput(*(part[:1] for part in views))).centre * rng.uniform(0.3, 1.2)
            encoded = detector.view(views)
        # It trains with the lean that it runs with, since here the predictions' quality is known.
        return detector.decoder(encoded).loss(torch.cat([e.truth for e in batch]).to(device) - views.prediction)

    fit(detector.decoder, loss, run / "decoder.pt", steps, PACES["decoder"], decay=0)


def tune(
    detector: Detector, examples: list[Example], run: Path, length: float, device: torch.device, shape_only: bool
) -> dict[str, Detector]:
    """The detector after each stage, on the CPU. Few scenes can teach the heads and yet mislead the decoder."""
    steps = scaled_steps(STEPS, length)
    examples = [replace(example, fold=example.fold % len(detector.heads)) for example in examples]
    detector.to(device)
    tune_heads(detector, examples, run, steps["head"], device)
    after_heads = copy.deepcopy(detector).cpu()
    examples = [for_decoder(detector, example, device) for example in tqdm(examples, "opinions", mininterval=5)]
    tune_decoder(detector, examples, run, steps["decoder"], device, shape_only)
    return {"opinion": after_heads, "both": detector.cpu()}
