"""Trains the judge of a prediction's shape."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from dedn.alignment import laid_over
from dedn.data.examples import Example
from dedn.data.judged_maps import JudgedMap, current_map, dated_map, good_map, middling_map, spoiled_map, wrong_map
from dedn.data.wrong_depth import blur, smooth_field
from dedn.grid import enlarge, fill_holes, shape_of
from dedn.nets.belief import Belief
from dedn.nets.judge import Judge, JudgeInput
from dedn.stages.fitting import drawn_ahead, fit

Maker = Callable[[Example, random.Random], JudgedMap]

BATCH = 32
EXAMPLES_PER_SCENE = 120  # a long video of one place counts for no more than so many
# How often each kind of map is drawn. The first two need a frame with a current model's map.
CURRENT_KINDS: dict[Maker, float] = {current_map: 0.34, spoiled_map: 0.12}
MADE_KINDS: dict[Maker, float] = {good_map: 0.16, middling_map: 0.07, wrong_map: 0.05, dated_map: 0.26}
LOST = 0.06  # of second opinions are spoiled, as they are on photos stranger than any in training
ASTRAY = 0.1  # of the rest are spoiled less, as they are in places that only look familiar
CLOSEST = 0.5  # of a lens: a current model's map that was zoomed further has lost its look


class Lesson(NamedTuple):
    view: JudgeInput
    error: Tensor  # of the shape alone, NaN where missing
    made: JudgedMap


class Lessons(NamedTuple):
    view: JudgeInput
    error: Tensor
    labels: Tensor  # whether each map is weak, and whether it is dated


def judge_input(example: Example, opinion: Tensor, depth: Tensor, laid: bool) -> JudgeInput:
    gap = opinion - depth
    facts = torch.tensor([example.strangeness, float(laid)]).view(1, 2, 1, 1)
    return JudgeInput(example.photo.float(), example.projected, depth - depth.median(), gap - gap.median(), facts)


def lesson(example: Example, made: JudgedMap, opinion: Tensor, space: str | None) -> Lesson:
    """A map with no scale is laid over the opinion to be judged, and over the truth to be scored."""
    if space is None:
        error = made.truth - made.depth
        return Lesson(judge_input(example, opinion, made.depth, False), error - error.nanmedian(), made)
    inverse = space == "inverse"
    values = (-made.depth if inverse else made.depth).exp()
    error = made.truth - laid_over(values, made.truth, inverse)
    return Lesson(judge_input(example, opinion, laid_over(values, opinion, inverse), True), error, made)


def mean_opinion(example: Example, rng: random.Random) -> Tensor:
    """One head's opinion on the verdict's grid, made as good as the heads' mean will be."""
    opinion = enlarge(example.opinion, shape_of(example.truth))
    return opinion - blur(opinion - fill_holes(example.truth), 12) * rng.uniform(0, 0.2)


def draw_lesson(example: Example, make: Maker, rng: random.Random) -> Lesson:
    made, opinion = make(example, rng), mean_opinion(example, rng)
    if rng.random() < LOST:
        opinion = opinion * rng.uniform(0.2, 1) + smooth_field(opinion, rng) * rng.uniform(0.05, 0.35)
        example = replace(example, strangeness=1.0)
    elif rng.random() < ASTRAY:
        opinion = opinion * rng.uniform(0.6, 1) + smooth_field(opinion, rng) * rng.uniform(0.03, 0.15)
    without_scale = rng.random() < (0.75 if make in CURRENT_KINDS else 0.4)
    return lesson(example, made, opinion, rng.choice(["inverse"] * 4 + ["depth"]) if without_scale else None)


def stacked(lessons: list[Lesson]) -> Lessons:
    view = JudgeInput(*(torch.cat(parts) for parts in zip(*(one.view for one in lessons), strict=True)))
    labels = torch.tensor([[float(one.made.weak), float(one.made.dated)] for one in lessons])
    return Lessons(view, torch.cat([one.error for one in lessons]), labels)


def judge_loss(judge: Judge, lessons: Lessons) -> Tensor:
    device = judge.output.weight.device
    view = JudgeInput(*(part.to(device) for part in lessons.view))
    error, labels = lessons.error.to(device), lessons.labels.to(device)
    judgement = judge(view)
    # Weak maps teach the direction and good ones the risk, so that doubt about a map's kind waters neither down.
    weak = labels[:, :1, None, None] > 0
    if_weak, if_good = error.where(weak, torch.nan), error.where(~weak, torch.nan)
    taught = [(judgement.directed, if_weak), (Belief(torch.zeros_like(error), judgement.risk), if_good)]
    cells = torch.stack([0.5 * belief.loss(target) + belief.class_loss(target) for belief, target in taught]).sum()
    logits = torch.cat([judgement.weak, judgement.dated], 1).flatten(1)
    return cells + 0.5 * F.binary_cross_entropy_with_logits(logits, labels)


def scene_weights(examples: list[Example]) -> list[float]:
    """Cumulative, as `random.choices` takes them."""
    counts = Counter(example.scene for example in examples)
    return list(accumulate(min(EXAMPLES_PER_SCENE / counts[example.scene], 1) for example in examples))


class Syllabus:
    """Draws a batch of lessons on every kind of map."""

    def __init__(self, examples: list[Example], size: int) -> None:
        current = [example for example in examples if example.errors and example.lens < CLOSEST]
        self.pools = {True: (current, scene_weights(current)), False: (examples, scene_weights(examples))}
        self.kinds = CURRENT_KINDS | MADE_KINDS if current else MADE_KINDS
        self.size = size

    def lesson(self, rng: random.Random) -> Lesson:
        make = rng.choices(list(self.kinds), list(self.kinds.values()))[0]
        pool, weights = self.pools[make in CURRENT_KINDS]
        return draw_lesson(rng.choices(pool, cum_weights=weights)[0], make, rng)

    def __call__(self, rng: random.Random) -> Lessons:
        return stacked([self.lesson(rng) for _ in range(self.size)])


def train_judge(judge: Judge, examples: list[Example], run: Path, steps: int, device: torch.device) -> None:
    checkpoint = run / "judge.pt"
    batches = drawn_ahead(Syllabus(examples, BATCH), checkpoint, steps, device)
    fit(judge.to(device), lambda _: judge_loss(judge, next(batches)), checkpoint, steps, decay=0.05)
    judge.cpu()
