"""`depth-inspector evaluate --json` as a user of NumPy and Pillow would write it.

python evaluate.py PREDICTIONS TRUTHS THREADS
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from depth_png import read_metres

NEAR, FAR = 0.001, 1000


def score(prediction_path: Path, truth_path: Path) -> dict[str, float]:
    if truth_path.suffix == ".npy":
        truth, prediction = np.load(truth_path), np.load(prediction_path)
    else:
        truth = read_metres(truth_path)
        prediction = read_metres(prediction_path, truth)
    known = (truth > NEAR) & (truth < FAR)
    valid = known & (prediction > 0)
    prediction, truth = np.clip(prediction[valid], NEAR, FAR), truth[valid]
    error = prediction - truth
    square = error**2
    quotient = prediction / truth
    log_error = np.log(quotient)
    ratio = np.maximum(quotient, truth / prediction)
    metrics = {
        "absRel": np.mean(np.abs(error) / truth),
        "sqRel": np.mean(square / truth),
        "rmse": np.sqrt(np.mean(square)),
        "rmseLog": np.sqrt(np.mean(log_error**2)),
        "log10": np.mean(np.abs(log_error)) / np.log(10),
        "silog": 100 * np.std(log_error),
        **{f"delta{power}": np.count_nonzero(ratio < 1.25**power) / truth.size for power in (1, 2, 3)},
        "coverage": truth.size / np.count_nonzero(known),
    }
    return {key: float(value) for key, value in metrics.items()}


def main() -> None:
    predictions, truths = Path(sys.argv[1]), Path(sys.argv[2])
    paths = sorted(predictions.iterdir())
    with ThreadPoolExecutor(int(sys.argv[3])) as pool:
        scores = list(pool.map(score, paths, (truths / path.name for path in paths)))
    mean = {key: np.mean([frame[key] for frame in scores]) for key in scores[0]}
    frames = [{"name": path.stem, **frame} for path, frame in zip(paths, scores, strict=True)]
    print(json.dumps({"mean": mean, "frames": frames}))


if __name__ == "__main__":
    main()
