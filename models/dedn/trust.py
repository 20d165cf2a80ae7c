"""How far one photo is believed. These constants go into the manifest, where src/evidence/ reads them."""

from typing import Any

import torch
from torch import Tensor

MEDIAN_TO_DEVIATION = 1.4826

CHOSEN: dict[str, Any] = {
    # Training covers lenses up to 1.6 times the usual one, either way.
    "unfamiliarLens": [0.45, 0.7],
    # Of the left-out rooms, one in a hundred looks wider than the first, and one in twenty than the second.
    "looksWide": [-0.1, -0.07],
    # Rooms through the usual lens seldom look longer than this.
    "looksLong": 0.09,
    # Current metric models report an AbsRel near 0.1 in new rooms. A dated one's scale errs far more than its shape.
    "mapSpread": {"current": 0.1, "dated": 3, "off": 0.7},
    "offShare": 0.1,
    "off": [0.5, 0.8],
    # A current model's training maps have edges this wide, and lie this far from the second opinion. The weights are
    # those of a logistic regression that tells them from softened and spoiled copies.
    "edges": {"usual": 2.1, "weight": 7.2},
    "disagreement": {"usual": 0.056, "least": 0.02, "most": 0.068, "weight": 2.8},
    # The judge tells made maps from real ones by their look, which a real weak map lacks. So it counts for little,
    # unless it is sure.
    "judgeWeight": 0.15,
    "plainlyWeak": [2, 4],
    "weak": [1.2, 1.8],
    # DPT-Large's maps of NYU's training rooms are half wrong. With these, under a twentieth of them is cleared,
    # and Depth Anything's training maps keep nine tenths of what they clear.
    "middling": {"edges": 7, "judge": 0.4, "disagreement": 1},
    "doubted": [-2.6, -2.1],
    "dated": [1.5, 3.5],
    # The best dated models tell the scale as well as the second opinion does.
    "plainlyDated": [3.8, 5],
    # The judge saw one current model in four places, so its order of the cells carries over better than its level.
    "level": {"usual": 0.0225, "pull": 0.85},
    # At this scale an error of 5 % has a chance near a fifth, so such a map is seldom cleared.
    "unfamiliarRisk": 0.022,
    "weakRisk": 0.02,
    "gapRisk": 0.12,
    "follow": 1.1,
}


def ramp(value: float, ends: list[float]) -> float:
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0), 1)


def novelty_ramps(rooms: Tensor, close_ups: Tensor) -> dict[str, list[float]]:
    """From the novelty of ordinary rooms and of close-ups, each against the scenes of the other folds."""
    usual, rare, rarest = rooms.quantile(torch.tensor([0.5, 0.95, 0.99])).tolist()
    strangest = max(close_ups.quantile(0.9).item(), rarest)
    return {"strange": [usual, strangest + 1e-3], "unfamiliar": [rare, rarest + 1e-3]}


def opinion_spreads(strangeness: Tensor, misses: Tensor) -> dict[str, float]:
    """From the left-out heads' errors of scale. Beyond all that training saw, the opinion may be off by any factor."""
    size = MEDIAN_TO_DEVIATION * misses.abs()
    usual, strange = (size[strangeness <= strangeness.median()], size[strangeness >= strangeness.quantile(0.9)])
    return {"usual": usual.median().item(), "strange": strange.median().item(), "unfamiliar": 1.0}
