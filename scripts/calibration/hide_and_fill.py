"""Hides hole-shaped regions of real sensor depth, and scores `fuse` on them against nearest-neighbour filling.

python scripts/calibration/hide_and_fill.py PREDICTIONS SENSOR [COMMAND…]

Both folders hold 16-bit PNGs of millimetres. COMMAND starts Depth Inspector, by default `npx depth-inspector`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from depth_png import Map, read_metres
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, gaussian_filter

MOST_FRAMES = 60
FILLINGS = {"fuse --no-blend": ["--no-blend"], "fuse": []}


def hidden_regions(depth: Map, other: Map, rng: np.random.Generator) -> dict[str, NDArray[np.bool_]]:
    blobs = gaussian_filter(rng.normal(size=depth.shape), depth.shape[1] / 12)
    return {
        "another frame's holes, mirrored": other[:, ::-1] == 0,
        "blobs over a quarter of the frame": blobs > np.quantile(blobs, 0.75),
        "the farthest quarter": depth > np.quantile(depth[depth > 0], 0.75),
    }


def nearest_filling(depth: Map) -> Map:
    return np.asarray(depth[tuple(distance_transform_edt(depth == 0, return_distances=False, return_indices=True))])


def main() -> None:
    predictions, sensors = Path(sys.argv[1]), Path(sys.argv[2])
    command = sys.argv[3:] or ["npx", "depth-inspector"]
    paths = sorted(sensors.glob("*.png"))
    paths = paths[:: -(-len(paths) // MOST_FRAMES)]
    depths = [read_metres(path).astype(np.float64) for path in paths]
    rng = np.random.default_rng(0)
    regions = [hidden_regions(depth, depths[i - len(depths) // 2], rng) for i, depth in enumerate(depths)]

    print("AbsRel on the hidden pixels | share hidden | nearest neighbour |", " | ".join(FILLINGS))
    for shape in regions[0]:
        masks = [region[shape] & (depth > 0) for region, depth in zip(regions, depths, strict=True)]
        holed = [np.where(mask, 0, depth) for mask, depth in zip(masks, depths, strict=True)]
        filled = [[nearest_filling(depth) for depth in holed]]
        with tempfile.TemporaryDirectory() as folder:
            sensor, out = Path(folder, "sensor"), Path(folder, "out")
            sensor.mkdir()
            for path, depth in zip(paths, holed, strict=True):
                np.save(sensor / f"{path.stem}.npy", depth.astype(np.float32))
            for flags in FILLINGS.values():
                arguments = ["fuse", "--pred", str(predictions), "--sensor", str(sensor), "--out", str(out), *flags]
                subprocess.run([*command, *arguments], check=True, capture_output=True)
                filled.append([np.load(out / f"{path.stem}.npy") for path in paths])

        # Every filling is scored on the same pixels.
        scored = [mask & np.isfinite([maps[i] for maps in filled]).all(axis=0) for i, mask in enumerate(masks)]
        errors = [
            np.mean(
                [np.mean(np.abs(m[on] / d[on] - 1)) for m, d, on in zip(maps, depths, scored, strict=True) if on.any()]
            )
            for maps in filled
        ]
        print(f"{shape} | {np.mean(scored):.0%} |", " | ".join(f"{error:.3f}" for error in errors))


if __name__ == "__main__":
    main()
