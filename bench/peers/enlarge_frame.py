"""Makes a set of any size from one frame: JPEG photos and float32 NPY maps, each cut from another part of it."""

import argparse
import os
from pathlib import Path

import numpy as np
from PIL import Image

DISTINCT = 10
"""Further frames are hard links to these."""
GRAIN = 3
"""An enlarged photo with none would be far quicker to decode than a phone's."""


def cut(image: Image.Image, index: int, size: tuple[int, int], resampling: Image.Resampling) -> np.ndarray:
    left, top = 0.02 * index * image.width, 0.01 * index * image.height
    return np.asarray(image.resize(size, resampling, (left, top, left + 0.8 * image.width, top + 0.8 * image.height)))


def write(role: str, source: Path, index: int, size: tuple[int, int], path: Path) -> None:
    if role == "rgb":
        photo = cut(Image.open(source).convert("RGB"), index, size, Image.Resampling.BICUBIC)
        grain = np.random.default_rng(index).integers(-GRAIN, GRAIN + 1, photo.shape, np.int16)
        Image.fromarray((photo + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)
    else:
        metres = Image.fromarray(np.asarray(Image.open(source), np.float32) / 1000)
        np.save(path, cut(metres, index, size, Image.Resampling["NEAREST" if role == "truth" else "BILINEAR"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("rgb", "pred", "truth", "out"):
        parser.add_argument(name, type=Path)
    for name in ("width", "height", "frames"):
        parser.add_argument(name, type=int)
    args = parser.parse_args()
    for role, suffix in (("rgb", ".jpg"), ("pred", ".npy"), ("truth", ".npy")):
        (args.out / role).mkdir(parents=True)
        paths = [args.out / role / f"{index:05}{suffix}" for index in range(args.frames)]
        for index, path in enumerate(paths):
            if index < DISTINCT:
                write(role, getattr(args, role), index, (args.width, args.height), path)
            else:
                os.link(paths[index % DISTINCT], path)


if __name__ == "__main__":
    main()
