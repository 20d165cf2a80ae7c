"""Measures `steady` on real sequences, with a yardstick that shares nothing with its own estimate of the motion.

python scripts/steady/measure.py DATA [--rows NAME…] [--no-cameras] [--command COMMAND…]

It needs NumPy and OpenCV (opencv-python-headless). DATA holds the sets, each with rgb/, truth/ and cameras.json.
The yardstick's flicker is the mean change of ln(prediction / truth) on one surface from a frame to the next. Surfaces
are carried over by the truth and the given poses, or by poses from SIFT's matches and the truth where a set has none.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Row(NamedTuple):
    folder: str
    pred: str
    scene: str = ""
    unit: int = 1000
    # The standard deviation of each frame's log scale, which is drawn at random.
    spread: float = 0


REPORTED = {
    "scaled-truth": Row("lounge", "truth", spread=0.08),
    "meter": Row("lounge", "pred-meter"),
    "depth-anything": Row("sun3d-train", "pred-depth-anything-v1", "mit_32_d507"),
    "traffic": Row("kitti-drive", "truth", unit=256),
}
# The constants were chosen on these.
TRAINING = {
    "desk-truth": Row("desk", "truth", spread=0.08),
    "livingroom-truth": Row("livingroom", "truth", spread=0.08),
    "desk": Row("desk", "pred-meter"),
    "cabinet": Row("cabinet", "pred-meter"),
    "livingroom": Row("livingroom", "pred-meter"),
    "gym": Row("sun3d-train", "pred-depth-anything-v1", "mit_gym_z_squash"),
}
ROWS = REPORTED | TRAINING
SAME_SURFACE = 0.03
FEWEST_INLIERS = 15


def read_depth(path: Path, unit: int) -> Array:
    stored = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).astype(np.float32)
    return np.where(stored > 0, stored / unit, np.nan)


def lens_of(camera: dict[str, float], shape: tuple[int, ...]) -> Array:
    sx, sy = shape[1] / camera["width"], shape[0] / camera["height"]
    centre = [(camera["cx"] + 0.5) * sx - 0.5, (camera["cy"] + 0.5) * sy - 0.5]
    return np.array([[camera["fx"] * sx, 0, centre[0]], [0, camera["fy"] * sy, centre[1]], [0, 0, 1]])


def points_of(depth: Array, lens: Array) -> Array:
    y, x = np.indices(depth.shape)
    return np.stack([x, y, np.ones_like(x)], -1) @ np.linalg.inv(lens).T * depth[..., None]


def matched_motions(photos: list[Path], truths: Array, lens: Array) -> Iterator[Array | None]:
    """From each frame to the next, or None where too few matches agree."""
    sift = cv2.SIFT_create(1500, contrastThreshold=0.02)
    found = [sift.detectAndCompute(cv2.equalizeHist(cv2.imread(str(path), 0)), None) for path in photos]
    scale = truths[0].shape[1] / cv2.imread(str(photos[0])).shape[1]
    for (spots, words), (others, other_words), truth in zip(found, found[1:], truths, strict=False):
        pairs = [a for a, b in cv2.BFMatcher().knnMatch(words, other_words, 2) if a.distance < 0.8 * b.distance]
        start = (np.array([spots[pair.queryIdx].pt for pair in pairs]).reshape(-1, 2) + 0.5) * scale
        end = (np.array([others[pair.trainIdx].pt for pair in pairs]).reshape(-1, 2) + 0.5) * scale - 0.5
        points = points_of(truth, lens)[start[:, 1].astype(int), start[:, 0].astype(int)]
        known = np.isfinite(points[:, 2])
        if known.sum() < FEWEST_INLIERS:
            yield None
            continue
        _, turn, step, inliers = cv2.solvePnPRansac(points[known], end[known], lens, None, None, None, False, 1000, 2)
        is_found = inliers is not None and len(inliers) >= FEWEST_INLIERS
        yield np.hstack([cv2.Rodrigues(turn)[0], step]) if is_found else None


def shared_surfaces(truth: Array, following: Array, lens: Array, motion: Array) -> tuple[Array, Array]:
    """The pixels of both frames that show one surface, as their truths bear out."""
    moved = (points_of(truth, lens) @ motion[:3, :3].T + motion[:3, 3]).reshape(-1, 3)
    x, y = np.round((moved @ lens.T)[:, :2] / moved[:, 2:]).T
    start = np.flatnonzero((moved[:, 2] > 0) & (x >= 0) & (y >= 0) & (x < truth.shape[1]) & (y < truth.shape[0]))
    end = (y[start] * truth.shape[1] + x[start]).astype(int)
    same = np.abs(np.log(following.ravel()[end] / moved[start, 2])) < SAME_SURFACE
    return start[same], end[same]


def aligned(maps: Array, truths: Array) -> Array:
    """Inverse depth in metres, by one scale and one shift for the whole sequence."""
    known = np.isfinite(truths) & np.isfinite(maps)
    alpha, beta = np.polyfit(maps[known][::7], 1 / truths[known][::7], 1)
    return 1 / np.maximum(alpha * maps + beta, 0.1)


def figures(maps: Array, truths: Array, surfaces: list[tuple[int, Array, Array]]) -> dict[str, float]:
    errors = np.log(maps / truths).reshape(len(maps), -1)
    scales = np.nanmedian(errors, 1)
    result = {
        "AbsRel": np.nanmean(np.abs(maps - truths).reshape(len(maps), -1) / truths.reshape(len(maps), -1), 1).mean(),
        "spread of scale": scales.std(),
        "jump of scale": np.abs(np.diff(scales)).mean(),
        "off by 5 %": np.mean(np.abs(errors[np.isfinite(errors)]) > 0.05),
    }
    if surfaces:
        result["flicker"] = np.mean([np.nanmean(np.abs(errors[i + 1, b] - errors[i, a])) for i, a, b in surfaces])
    return result


def measure(row: Row, data: Path, command: list[str], with_cameras: bool, work: Path) -> None:
    folder = data / row.folder
    photos = sorted((folder / "rgb").glob(f"{row.scene}*.jpg"))
    names = [path.stem for path in photos]
    cameras = json.loads((folder / "cameras.json").read_text())
    truths = np.stack([read_depth(folder / "truth" / f"{name}.png", row.unit) for name in names])
    is_inverse = "depth-anything" in row.pred
    random = np.random.default_rng(0)
    given = []
    for role in ["rgb", "pred"]:
        (work / role).mkdir()
    for name, photo in zip(names, photos, strict=True):
        path = folder / row.pred / f"{name}.png"
        values = cv2.imread(str(path), 0).astype(np.float32) if is_inverse else read_depth(path, row.unit)
        given.append((values * np.exp(row.spread * random.standard_normal())).astype(np.float32))
        np.save(work / "pred" / f"{name}.npy", given[-1])
        (work / "rgb" / photo.name).symlink_to(photo.resolve())

    flags: list[str | Path] = ["--rgb", work / "rgb", "--pred", work / "pred"]
    flags += ["--pred-kind", "inverse" if is_inverse else "metric"]
    flags += ["--cameras", folder / "cameras.json"] if with_cameras else []
    run = subprocess.run(
        [*command, "steady", *flags, "--out", work / "out", "--json"], stdout=subprocess.PIPE, check=True
    )
    own = json.loads(run.stdout)
    steadied = [np.load(work / "out" / f"{name}.npy") for name in names]

    lens = lens_of(cameras[names[0]], truths[0].shape)
    if "pose" in cameras[names[0]]:
        poses = [np.reshape(cameras[name]["pose"], (4, 4)) for name in names]
        motions: list[Array | None] = [np.linalg.inv(b) @ a for a, b in pairwise(poses)]
    else:
        motions = list(matched_motions(photos, truths, lens)) if is_inverse else []
    surfaces = [
        (i, *shared_surfaces(truths[i], truths[i + 1], lens, motion))
        for i, motion in enumerate(motions)
        if motion is not None
    ]
    surfaces = [pair for pair in surfaces if len(pair[1]) > 0.05 * truths[0].size]

    print(
        f"  {len(names)} frames, {own['cuts']} cuts, {len(surfaces)} pairs for the yardstick; drift {own['drift']:.2%}"
    )
    print(f"  {'its own flicker':16} {own['flicker']:7.2%} → {own['steadiedFlicker']:7.2%}")
    sized = [np.stack([cv2.resize(one, truths[0].shape[::-1]) for one in maps]) for maps in (given, steadied)]
    before, after = (figures(aligned(maps, truths) if is_inverse else maps, truths, surfaces) for maps in sized)
    for key in before:
        print(f"  {key:16} {before[key]:7.2%} → {after[key]:7.2%}")
    if row.pred == "truth" and not row.spread:
        print(f"  {'99.9th change':16} {np.nanquantile(np.abs(np.log(sized[1] / sized[0])), 0.999):7.2%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(REPORTED))
    parser.add_argument("--no-cameras", action="store_true", help="let steady guess the lens")
    parser.add_argument("--command", nargs=argparse.REMAINDER, default=["npx", "depth-inspector"])
    options = parser.parse_args()
    for name in options.rows:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as work:
            measure(ROWS[name], options.data, options.command, not options.no_cameras, Path(work))
