from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Map = NDArray[np.float64]


def read_metres(path: Path, like: Map | None = None) -> Map:
    """A 16-bit PNG of millimetres with 0 for missing, enlarged bilinearly to the size of `like`."""
    image = Image.fromarray(np.asarray(Image.open(path), dtype=np.float32) / 1000)
    if like is not None:
        image = image.resize(like.shape[::-1], Image.Resampling.BILINEAR)
    return np.asarray(image, dtype=np.float64)
