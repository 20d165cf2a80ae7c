"""Recomputes a study's runs with NumPy, from the frames that each run names.

depth-inspector calibrate --pred P --truth T --json | python scripts/calibration/check_study.py P T

P and T hold 16-bit PNGs of millimetres, and the predictions have no holes. Exits with 1 if a figure differs.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from depth_png import Map, read_metres

TOLERANCE = 1e-5


class Reference:
    def __init__(self, study: dict[str, Any], predictions: Path, truths: Path) -> None:
        self.study = study
        self.near, self.far = study["protocol"]["minDepth"], study["protocol"]["maxDepth"]
        self.frames: dict[str, tuple[Map, Map]] = {}
        for name in (frame["name"] for frame in study["frames"]):
            truth = read_metres(truths / f"{name}.png")
            valid = (truth > np.float32(self.near)) & (truth < np.float32(self.far))
            prediction = read_metres(predictions / f"{name}.png", truth)[valid]
            self.frames[name] = (prediction if study["holds"] == study["space"] else 1 / prediction), truth[valid]

    def fit(self, names: list[str], alpha: float, beta: float) -> tuple[float, float]:
        x, y = (np.concatenate(side) for side in zip(*(self.frames[name] for name in names), strict=True))
        y = y if self.study["space"] == "depth" else 1 / y
        if self.study["fit"] == "median":
            return float(np.median(y) / np.median(x)), 0.0
        if self.study["fit"] == "least-squares":
            slope = float(np.cov(x, y)[0, 1] / np.var(x, ddof=1))
            return slope, float(y.mean() - slope * x.mean())
        # NumPy has no weighted L1 fit. The cost is convex, so a line stands if no small turn or shift lowers it.
        steps = [(0.0, 0.0), *((1e-4 * np.cos(turn), 1e-4 * np.sin(turn)) for turn in np.arange(8) * np.pi / 4)]
        lines = [(alpha + turn, beta + shift - turn * x.mean()) for turn, shift in steps]
        return min(lines, key=lambda line: float(np.sum(np.abs(line[0] * x + line[1] - y) / y)))

    def score(self, fitted: list[str], alpha: float, beta: float) -> tuple[float, float]:
        scores = []
        for x, truth in (pair for name, pair in self.frames.items() if name not in fitted):
            line = alpha * x + beta
            depth = line if self.study["space"] == "depth" else 1 / np.maximum(line, 1 / self.far)
            error = np.clip(depth, self.near, self.far) - truth
            scores.append((np.mean(np.abs(error) / truth), np.sqrt(np.mean(error**2))))
        abs_rel, rmse = np.mean(scores, axis=0)
        return abs_rel, rmse


def main() -> None:
    study = json.load(sys.stdin)
    reference = Reference(study, Path(sys.argv[1]), Path(sys.argv[2]))
    worst = dict.fromkeys(("alpha", "beta", "absRel", "rmse"), 0.0)
    whole = [] if "refused" in study else [{**study, "frames": list(reference.frames)}]
    for run in [*whole, *study["runs"]]:
        alpha, beta = reference.fit(run["frames"], run["alpha"], run["beta"])
        expected = {"alpha": alpha, "beta": beta}
        if "seed" in run and "refused" not in run:
            expected["absRel"], expected["rmse"] = reference.score(run["frames"], alpha, beta)
        for key, value in expected.items():
            worst[key] = max(worst[key], abs(run[key] - value) / max(abs(value), 1))
    print(f"{len(study['runs'])} runs. Largest differences:", ", ".join(f"{k} {v:.1e}" for k, v in worst.items()))
    sys.exit(int(max(worst.values()) > TOLERANCE))


if __name__ == "__main__":
    main()
