"""Fine-tunes the second opinion, and then the judge. Examples stay on the CPU, and batches go to the device."""

import copy
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from dedn.data.examples import Example
from dedn.data.judged_maps import JudgedMap
from dedn.grid import fill_holes, resize_valid, shape_of
from dedn.nets.detector import Detector
from dedn.stages import opinion, shape
from dedn.stages.fitting import depth_loss, fit, scaled_steps
from dedn.trust import ramp
from dedn.tuning.examples import MODEL, Batches

BATCH = 8
STEPS = {"head": 200, "judge": 300}
# Shares of the first training's learning rate. A few scenes at the full rate wipe out what 250 rooms taught.
PACES = {"head": 0.01, "judge": 0.05}
OWN_SHARE = 0.75  # of predictions are the user's as they are; the rest are made ones
WEAK_SHARE = 0.8  # of the second opinion's error: a map this wrong gains from being mixed with it
FAMILIAR_SHARE = 0.2  # the user's photos become as familiar as if they had been so much of training
USUAL_LOOK = 0.04  # the lens that a usual room suggests; at 0, many of the user's would look too wide to be familiar


def tune_heads(detector: Detector, examples: list[Example], run: Path, steps: int, device: torch.device) -> None:
    """Each head leaves out the same scenes by name as in every other run, so a model can be fine-tuned again."""

    def loss(index: int, batches: Batches, rng: random.Random) -> Tensor:
        batch = batches.draw(BATCH, rng)
        patches = detector.standardiser(torch.cat([example.patches for example in batch]).to(device))
        opined = detector.heads[index](patches)
        truth = resize_valid(torch.cat([example.truth for example in batch]), shape_of(opined), 0.5)
        return depth_loss(opined, truth.to(device))

    for index, head in enumerate(detector.heads):
        if seen := [example for example in examples if example.fold % len(detector.heads) != index]:
            fit(head, partial(loss, index, Batches(seen)), run / f"head-{index}.pt", steps, PACES["head"], decay=0)


@torch.no_grad()
def made_familiar(detector: Detector, examples: list[Example]) -> list[Example]:
    """The heads will learn these places and this lens, so neither counts against the second opinion any more."""
    familiarity = detector.familiarity
    pooled = torch.cat([detector.pooled(example.patches) for example in examples])
    familiarity.add_scenes(pooled, FAMILIAR_SHARE)
    familiarity.get_parameter("lens.bias").add_(USUAL_LOOK - familiarity.suggested_lens(pooled).median())
    strangeness = [ramp(novelty, detector.trust["strange"]) for novelty in familiarity.novelty(pooled).tolist()]
    return [replace(example, strangeness=value) for example, value in zip(examples, strangeness, strict=True)]


@torch.no_grad()
def for_judge(detector: Detector, example: Example, device: torch.device) -> Example:
    patches = example.patches.to(device)
    return replace(
        example,
        opinion=opinion.left_out_opinion(detector, replace(example, patches=patches)).cpu(),
        projected=detector.projection(patches.float()).cpu(),
    )


def is_worse(examples: list[Example]) -> tuple[bool, bool]:
    """Whether the user's model is about as wrong as the second opinion in its shape, and more so in its scale."""

    def sizes(misses: list[Tensor]) -> Tensor:
        parts = [torch.stack([(miss - miss.nanmedian()).abs().nanmean(), miss.nanmedian().abs()]) for miss in misses]
        return torch.stack(parts).nanmean(0)

    own = sizes([example.predictions[MODEL] - example.truth for example in examples])
    opined = sizes([shape.mean_opinion(example, random.Random(0)) - example.truth for example in examples])
    return bool(own[0] > WEAK_SHARE * opined[0]), bool(own[1] > opined[1])


def tune_judge(detector: Detector, examples: list[Example], run: Path, steps: int, shape_only: bool) -> None:
    batches, (weak, dated) = Batches(examples), is_worse(examples)

    def draw(example: Example, rng: random.Random) -> shape.Lesson:
        if rng.random() > OWN_SHARE:
            return shape.draw_lesson(replace(example, predictions={}), rng.choice(list(shape.MADE_KINDS)), rng)
        # There is no truth where the prediction has holes.
        made = JudgedMap(fill_holes(example.predictions[MODEL]), example.truth, weak, dated)
        return shape.lesson(example, made, shape.mean_opinion(example, rng), "inverse" if shape_only else None)

    def loss(rng: random.Random) -> Tensor:
        lessons = shape.stacked([draw(example, rng) for example in batches.draw(BATCH, rng)])
        return shape.judge_loss(detector.judge, lessons)

    fit(detector.judge, loss, run / "judge.pt", steps, PACES["judge"], decay=0)


def tune(
    detector: Detector, examples: list[Example], run: Path, length: float, device: torch.device, shape_only: bool
) -> dict[str, Detector]:
    """The detector after each stage, on the CPU. Few scenes can teach the heads and yet mislead the judge."""
    steps = scaled_steps(STEPS, length)
    examples = made_familiar(detector, examples)
    detector.to(device)
    tune_heads(detector, examples, run, steps["head"], device)
    after_heads = copy.deepcopy(detector).cpu()
    examples = [for_judge(detector, example, device) for example in tqdm(examples, "opinions", mininterval=5)]
    tune_judge(detector, examples, run, steps["judge"], shape_only)
    return {"opinion": after_heads, "both": detector.cpu()}
