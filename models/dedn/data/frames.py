"""Reads a set laid out as rgb/NAME.jpg, truth/NAME.png, pred-meter/NAME.png and cameras.json."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from dedn.command import InputError
from dedn.data.camera import Camera

MILLIMETRES = 1000


@dataclass(frozen=True)
class Frame:
    folder: Path
    name: str
    camera: Camera

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @property
    def scene(self) -> str:
        """A set of many rooms names its frames SCENE-INDEX; any other set is one scene."""
        return self.name.rpartition("-")[0] or self.folder.name

    def photo(self) -> Tensor:
        """1 × 3 × H × W, from 0 to 1."""
        pixels = np.array(Image.open(self.folder / "rgb" / f"{self.name}.jpg").convert("RGB"))
        return torch.from_numpy(pixels).permute(2, 0, 1)[None] / 255

    def log_depth(self, subfolder: str) -> Tensor:
        """1 × 1 × H × W, NaN where missing."""
        stored = torch.from_numpy(np.array(Image.open(self.folder / subfolder / f"{self.name}.png"), np.float32))
        return torch.where(stored > 0, (stored / MILLIMETRES).log(), torch.nan)[None, None]


def read_cameras(folder: Path) -> dict[str, Camera]:
    entries = json.loads((folder / "cameras.json").read_text())
    return {name: Camera.from_json(entry) for name, entry in entries.items()}


def read_set(folder: Path) -> list[Frame]:
    cameras = read_cameras(folder)
    names = [path.stem for path in sorted((folder / "rgb").glob("*.jpg"))]
    if not names:
        raise InputError(f"{folder / 'rgb'}: there is no NAME.jpg here.")
    if unlisted := [name for name in names if name not in cameras]:
        raise InputError(f"{folder / 'cameras.json'}: it has no camera for {unlisted[0]}.")
    return [Frame(folder, name, cameras[name]) for name in names]
