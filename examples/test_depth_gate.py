"""Holds a depth model to limits from pytest. Copy this file, and put your own arrays in `frames`.

It needs NumPy, Pillow for the stand-in frames, and `depth-inspector` on the path or in DEPTH_INSPECTOR.
"""

import json
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

Maps = dict[str, NDArray[np.floating]]

ROOMS = Path(__file__).parent.parent / "public" / "rooms"
LIMITS = ["--too-far-within", "2", "--fail-above", "absRel=0.2,worst.absRel=0.3,p95.tooFar=0.5"]


def evaluate(folder: Path, predictions: Maps, truths: Maps, flags: list[str]) -> Any:
    """Scores maps in metres, by name, and returns the JSON. A passed limit or a bad frame fails the test."""
    for role, maps in (("pred", predictions), ("truth", truths)):
        for name, depth in maps.items():
            path = folder / role / f"{name}.npy"
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, depth)
    command = shlex.split(os.environ.get("DEPTH_INSPECTOR", "depth-inspector"))
    paths = ["--pred", str(folder / "pred"), "--truth", str(folder / "truth")]
    run = subprocess.run([*command, "evaluate", *paths, "--json", *flags], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.fixture
def frames() -> tuple[Maps, Maps]:
    """Your model's predictions, and the truth. 0 and NaN are missing."""

    def read(folder: Path) -> Maps:
        return {path.stem: np.asarray(Image.open(path)) / 1000 for path in sorted(folder.glob("*.png"))}

    return read(ROOMS / "pred-simulated" / "office"), read(ROOMS / "truth" / "office")


def test_the_model_keeps_to_its_limits(tmp_path: Path, frames: tuple[Maps, Maps]) -> None:
    predictions, truths = frames
    results = evaluate(tmp_path, predictions, truths, LIMITS)
    assert len(results["frames"]) == len(truths)


def test_the_gate_catches_one_frame_that_is_too_far(tmp_path: Path, frames: tuple[Maps, Maps]) -> None:
    predictions, truths = frames
    with pytest.raises(AssertionError, match=r"worst\.absRel .* The worst frame is 03"):
        evaluate(tmp_path, {**predictions, "03": 1.6 * truths["03"]}, truths, LIMITS)
