from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Map = NDArray[np.floating]


def read_metres(path: Path, like: Map | None = None) -> Map:
    """A 16-bit PNG of millimetres with 0 for missing, as float32, enlarged bilinearly to the size of `like`."""
    depth: Map = np.asarray(Image.open(path), dtype=np.float32) / 1000
    if like is None or like.shape == depth.shape:
        return depth
    return np.asarray(Image.fromarray(depth).resize(like.shape[::-1], Image.Resampling.BILINEAR))
