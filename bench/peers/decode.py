"""Writes 12-megapixel depth files with their reference libraries, and times those libraries' readers.

python decode.py write PATH   # the name says the format
python decode.py read PATH    # prints one run as JSON
"""

import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
import scipy.io
from PIL import Image

WIDTH, HEIGHT = 4032, 3024


def depth() -> Any:
    """Boxes before a curved floor, with a little noise, so that it packs about as well as a model's map."""
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype("f4")
    floor = 1.5 + 6 * (1 - y / HEIGHT) ** 2 + 0.3 * np.sin(x / 700)
    boxes = np.where((x // 500 + y // 400) % 3 == 0, 0.7, 1)
    return (floor * boxes + np.random.default_rng(1).normal(0, 3e-4, floor.shape)).astype("f4")


def write(path: Path) -> None:
    kind, method = path.stem.split("-")
    metres = depth()
    values = (1000 * metres).astype("u2") if kind == "uint16" else metres.astype(kind)
    if path.suffix == ".exr":
        header = {"compression": getattr(OpenEXR, f"{method.upper()}_COMPRESSION"), "type": OpenEXR.scanlineimage}
        OpenEXR.File(header, {"Z": values}).write(str(path))
    elif path.suffix == ".mat":
        scipy.io.savemat(path, {"depth": values}, do_compression=method == "zlib")
    else:
        Image.fromarray(values).save(path, compression=f"tiff_{method}")


def decode(path: Path) -> Any:
    if path.suffix == ".exr":
        return OpenEXR.File(str(path)).channels()["Z"].pixels
    if path.suffix == ".mat":
        return scipy.io.loadmat(path)["depth"]
    return np.asarray(Image.open(path))


def read(path: Path) -> None:
    # The first read loads the library's own parts.
    decode(path)
    start, cpu = time.perf_counter(), time.process_time()
    values = decode(path)
    run = {"ms": 1000 * (time.perf_counter() - start), "cpuMs": 1000 * (time.process_time() - cpu)}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    flat = values.astype("f8").ravel()
    print(json.dumps({**run, "peakBytes": peak, "output": float(flat @ (np.arange(flat.size) % 251))}))


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](Path(sys.argv[2]))
