"""Recomputes a study with NumPy, from the frames that each run names. It is also the benchmark's peer.

depth-inspector calibrate --pred P --truth T --json | python scripts/calibration/check_study.py P T [THREADS]

P and T hold 16-bit PNGs of millimetres, and the predictions have no holes. Prints the largest difference in each
figure as JSON, and exits with 1 if one is too large.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from depth_png import Map, read_metres

TOLERANCE = 1e-5

Line = tuple[float, float]


@dataclass
class Frame:
    x: Map
    """The prediction, in the fit's space."""
    y: Map
    """The truth, in the fit's space."""
    truth: Map
    sums: Map
    """The count, Σx, Σy, Σxx and Σxy: all that least squares needs."""


def least_squares(sums: Map) -> Line:
    count, x, y, xx, xy = sums.tolist()
    alpha = (count * xy - x * y) / (count * xx - x * x)
    return alpha, (y - alpha * x) / count


class Study:
    def __init__(self, claimed: dict[str, Any], predictions: Path, truths: Path) -> None:
        self.predictions, self.truths = predictions, truths
        self.method, self.space, self.holds = claimed["fit"], claimed["space"], claimed["holds"]
        self.near, self.far = claimed["protocol"]["minDepth"], claimed["protocol"]["maxDepth"]

    def read(self, name: str) -> Frame:
        truth = read_metres(self.truths / f"{name}.png")
        valid = (truth > self.near) & (truth < self.far)
        prediction, truth = read_metres(self.predictions / f"{name}.png", truth)[valid], truth[valid]
        x = prediction if self.holds == self.space else 1 / prediction
        y = truth if self.space == "depth" else 1 / truth
        wide_x, wide_y = x.astype(np.float64), y.astype(np.float64)
        return Frame(x, y, truth, np.array([x.size, wide_x.sum(), wide_y.sum(), wide_x @ wide_x, wide_x @ wide_y]))

    def fit(self, frames: list[Frame], claimed: dict[str, Any]) -> Line:
        if self.method == "least-squares":
            return least_squares(np.sum([frame.sums for frame in frames], axis=0))
        x = np.concatenate([frame.x for frame in frames], dtype=np.float64)
        y = np.concatenate([frame.y for frame in frames], dtype=np.float64)
        if self.method == "median":
            return float(np.median(y) / np.median(x)), 0.0
        # NumPy has no weighted L1 fit. The cost is convex, so a line stands if no small turn or shift lowers it.
        steps = [(0.0, 0.0), *((1e-4 * np.cos(turn), 1e-4 * np.sin(turn)) for turn in np.arange(8) * np.pi / 4)]
        lines = [(claimed["alpha"] + turn, claimed["beta"] + shift - turn * x.mean()) for turn, shift in steps]
        return min(lines, key=lambda line: float(np.sum(np.abs(line[0] * x + line[1] - y) / y)))

    def score(self, frame: Frame, line: Line) -> tuple[float, float]:
        fitted = line[0] * frame.x + line[1]
        depth = fitted if self.space == "depth" else 1 / np.maximum(fitted, 1 / self.far)
        error = np.clip(depth, self.near, self.far) - frame.truth
        return float(np.mean(np.abs(error) / frame.truth)), float(np.sqrt(np.mean(error**2)))

    def own_lines(self, frame: Frame) -> list[Line]:
        """The frame's least squares and its median scale. The scale stands in for a line that swaps near and far."""
        affine, scale = least_squares(frame.sums), (float(np.median(frame.y) / np.median(frame.x)), 0.0)
        return [affine if affine[0] > 0 else scale, scale]


def main() -> None:
    claimed = json.load(sys.stdin)
    study = Study(claimed, Path(sys.argv[1]), Path(sys.argv[2]))
    names = [frame["name"] for frame in claimed["frames"]]
    fits = list(claimed["runs"])
    if "refused" not in claimed:
        fits.append({"frames": names, "alpha": claimed["alpha"], "beta": claimed["beta"]})
    with ThreadPoolExecutor(int(sys.argv[3]) if len(sys.argv) > 3 else 1) as pool:
        frames = dict(zip(names, pool.map(study.read, names), strict=True))
        lines = [study.fit([frames[name] for name in fit["frames"]], fit) for fit in fits]

        def score_all(frame: Frame) -> list[tuple[float, float]]:
            return [study.score(frame, line) for line in [*lines, *study.own_lines(frame)]]

        scores = np.array(list(pool.map(score_all, frames.values())))

    worst = dict.fromkeys(("alpha", "beta", "absRel", "rmse"), 0.0)

    def compare(found: dict[str, Any], **expected: float) -> None:
        for key, value in expected.items():
            worst[key] = float(np.maximum(worst[key], abs(found[key] - value) / max(abs(value), 1)))

    for column, (fit, (alpha, beta)) in enumerate(zip(fits, lines, strict=True)):
        compare(fit, alpha=alpha, beta=beta)
        if "seed" in fit and "refused" not in fit:
            abs_rel, rmse = scores[~np.isin(names, fit["frames"]), column].mean(axis=0)
            compare(fit, absRel=abs_rel, rmse=rmse)
    for baseline, column in (("pooled", -3), ("affine", -2), ("median", -1)):
        if claimed["baselines"][baseline]:
            abs_rel, rmse = scores[:, column].mean(axis=0)
            compare(claimed["baselines"][baseline], absRel=abs_rel, rmse=rmse)
    print(json.dumps(worst))
    sys.exit(0 if all(difference <= TOLERANCE for difference in worst.values()) else 1)


if __name__ == "__main__":
    main()
