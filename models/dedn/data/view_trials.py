"""Writes the frames that the views' weighting is fitted on, as files that the product reads like a user's."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor, nn

from dedn.data.examples import fold_of
from dedn.data.frames import Frame, read_set
from dedn.data.judged_maps import log_uniform, sharpened
from dedn.data.wrong_depth import blur
from dedn.export import export
from dedn.grid import enlarge, fill_holes, shape_of
from dedn.load import SHIPPED, load_model
from dedn.nets.layers import coordinates
from dedn.nets.photo_encoder import PhotoEncoder

CURRENT, DATED = "depth-anything-v1", "meter"
# Maps with made errors, sharp or as blurred as a dated model's.
MADE, BLURRY = "made", "blurry"


@dataclass(frozen=True)
class Trial:
    set: str
    maps: str
    count: int
    views: int = 5
    cameras: str = "lens"  # or "none", or "poses"
    metres: bool = False
    paired: bool = False  # the partner is rendered from the photo and its truth
    deep: bool = False  # with the depth stretched to a street's range, and the photo grey and dim
    on_truth: bool = False  # errors are added to the truth, even where there is a current model's map
    weight: float = 1  # of each frame in the fit; a hand-held camera in a real room counts most


TRIALS = (
    Trial("sun3d-train", CURRENT, 200, weight=1.5),
    Trial("sun3d-train", CURRENT, 40, 3, "none", weight=1.5),
    Trial("sun3d-train", MADE, 70, weight=2),
    Trial("sun3d-train", MADE, 20, cameras="none", metres=True),
    Trial("sun3d-train", BLURRY, 50, 2, metres=True),
    Trial("sun3d-train", BLURRY, 16, metres=True),
    Trial("cabinet", MADE, 20),
    Trial("cabinet", MADE, 12, cameras="poses", metres=True),
    Trial("cabinet", MADE, 12, 2, "poses", True),
    Trial("cabinet", DATED, 20, 2, "poses", True),
    Trial("desk", MADE, 16),
    Trial("desk", MADE, 12, 2, "poses", True),
    Trial("desk", DATED, 20, 2, "poses", True),
    Trial("livingroom", MADE, 16, cameras="none"),
    Trial("livingroom", MADE, 14, cameras="poses", metres=True),
    Trial("livingroom", DATED, 18, 2, "poses", True),
    Trial("livingroom", DATED, 10, cameras="none", metres=True),
    Trial("replica", MADE, 20),
    Trial("replica", BLURRY, 16, 2, "poses", True),
    Trial("nyu-train", MADE, 36, 2, paired=True),
    Trial("nyu-train", MADE, 16, 2, "poses", True, True),
    Trial("nyu-train", DATED, 16, 2, "poses", True, True),
    Trial("nyu-train", MADE, 40, 2, paired=True, deep=True, weight=2),
    Trial("nyu-train", MADE, 30, 2, "poses", True, True, True, weight=3),
    Trial("sun3d-train", MADE, 60, on_truth=True, weight=2),
    Trial("sun3d-train", MADE, 30, cameras="none", metres=True, on_truth=True, weight=3),
    Trial("sun3d-train", MADE, 170, on_truth=True, weight=2),
    Trial("sun3d-train", BLURRY, 60, 2, metres=True, on_truth=True),
    Trial("livingroom", MADE, 30),
    Trial("livingroom", DATED, 30, 2, "poses", True),
    Trial("nyu-train", DATED, 40, 2, "poses", True, True),
)


def waves(like: Tensor, across: int) -> Tensor:
    field = F.interpolate(torch.randn(1, 1, across, across), shape_of(like), mode="bicubic")
    return field / field.std()


def made_error(depth: Tensor, rng: random.Random) -> Tensor:
    """Broad errors, smaller ones, and a wrong range."""
    ranged = torch.sin((depth - depth.mean()) / depth.std() * rng.uniform(0.5, 2.5) + rng.uniform(0, 2 * math.pi))
    error = waves(depth, 3) * rng.uniform(0.4, 1) + waves(depth, rng.randint(5, 10)) * rng.uniform(0.1, 0.8)
    error += ranged * rng.uniform(0.2, 1.2)
    error -= error.median()
    return error / error.abs().mean()


def truth_of(frame: Frame, trial: Trial, rng: random.Random) -> Tensor:
    truth = frame.log_depth("truth")
    nearness = (-truth).exp()
    return -(nearness - rng.uniform(0.5, 0.95) * nearness.nanquantile(0)).log() if trial.deep else truth


def map_of(frame: Frame, trial: Trial, truth: Tensor, rng: random.Random) -> Tensor:
    maps, real = trial.maps, frame.predictions(truth)
    if maps in real:
        return fill_holes(real[maps])
    on_model = CURRENT in real and not trial.on_truth
    # With softer edges it would pass for a weak model's, and the photo would move it.
    base = fill_holes(real[CURRENT]) if on_model else sharpened(sharpened(fill_holes(truth)))
    if maps == BLURRY:
        return blur(base + made_error(base, rng) * rng.uniform(0.1, 0.25), rng.uniform(8, 20))
    return base + made_error(base, rng) * (log_uniform(rng, 0.025, 0.09) if rng.random() < 0.88 else 0.003)


def rendered_pair(frame: Frame, truth: Tensor, deep: bool, rng: random.Random) -> tuple[list[Image.Image], float]:
    """With the length of a step to the right. The lens is slightly off, and in some a patch of the scene has moved."""
    photo = frame.photo().mean(1, True).expand(-1, 3, -1, -1) * rng.uniform(0.3, 0.8) if deep else frame.photo()
    height, width = shape_of(photo)
    nearness = enlarge(-fill_holes(truth), (height, width)).exp()
    reach = log_uniform(rng, 0.004, 0.05 if deep else 0.25) * width / nearness.median().item()
    places, disparity = coordinates(photo), reach * nearness
    if rng.random() < 0.25:
        apart = (places - torch.rand(1, 2, 1, 1) * 2 + 1).norm(dim=1, keepdim=True)
        disparity = torch.where(apart < rng.uniform(0.15, 0.45), disparity * rng.choice([0.2, 0.5, 1.6, 3]), disparity)
    columns = (torch.arange(width) - disparity).round().long().clamp(0, width - 1)
    seen = torch.full_like(disparity, torch.nan).scatter_reduce(3, columns, disparity, "amax", include_self=False)
    lens = torch.cat([waves(nearness, 3), waves(nearness, 3)], 1) * log_uniform(rng, 0.02, 0.3)
    lens[:, :1] += fill_holes(seen)
    grid = places + 2 * lens / torch.tensor([width, height]).view(1, 2, 1, 1)
    moved = F.grid_sample(photo, grid.permute(0, 2, 3, 1), "bicubic", align_corners=False)
    noisy = moved * rng.uniform(0.85, 1.1) + torch.randn_like(moved) * rng.uniform(0.004, 0.02)
    pixels = [(255 * own.clamp(0, 1))[0].permute(1, 2, 0).byte().numpy() for own in (photo, noisy)]
    return [Image.fromarray(own) for own in pixels], reach / frame.camera.fx


def write_trial(trial: Trial, data: Path, folder: Path, rng: random.Random) -> dict[str, object]:
    """Gives what scripts/evidence/view-cues.ts needs to open it."""
    source = data / trial.set
    cameras = json.loads((source / "cameras.json").read_text())
    for name in ("pred", "truth", "rgb", "right"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    frames = rng.sample(read_set(source), trial.count)
    for frame in frames:
        truth = truth_of(frame, trial, rng)
        depth = map_of(frame, trial, truth, rng)[0, 0]
        torch.save(truth, folder / "truth" / f"{frame.name}.pt")
        np.save(folder / "pred" / f"{frame.name}.npy", (depth if trial.metres else -depth).exp().numpy())
        if trial.paired:
            (photo, partner), step = rendered_pair(frame, truth, trial.deep, rng)
            partner.save(folder / "right" / f"{frame.name}-right.jpg", quality=92)
            photo.save(folder / "rgb" / f"{frame.name}.jpg", quality=95)
            for name, x in ((frame.name, 0), (f"{frame.name}-right", step)):
                cameras[name] = {**cameras[frame.name], "pose": [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}
    if trial.cameras != "poses":
        cameras = {name: {key: value for key, value in own.items() if key != "pose"} for name, own in cameras.items()}
    (folder / "cameras.json").write_text(json.dumps(cameras))
    paths = {"rgb": (folder if trial.paired else source) / "rgb", "pred": folder / "pred"}
    paths |= {"secondRgb": folder / "right"} if trial.paired else {}
    paths |= {"cameras": folder / "cameras.json"} if trial.cameras != "none" else {}
    kind = "metric" if trial.metres else "inverse"
    models = {frame.name: folder.parent / f"fold-{fold_of(frame.scene)}" for frame in frames}
    return {"paths": paths, "kind": kind, "views": trial.views, "models": models, "out": folder / "cues"}


def write_left_out_models(run: Path) -> None:
    """Weights for each fold, with only the head that left it out. The others know these frames' depths by heart."""
    model, encoder = load_model(SHIPPED), PhotoEncoder()
    for fold, head in enumerate(list(model.detector.heads)):
        model.detector.heads = nn.ModuleList([head])
        export(model.detector, encoder, model.tokens, run / f"fold-{fold}")


def write_trials(data: Path, run: Path) -> Path:
    write_left_out_models(run)
    torch.manual_seed(0)
    written = [write_trial(trial, data, run / str(k), random.Random(k)) for k, trial in enumerate(TRIALS)]
    (run / "trials.json").write_text(json.dumps(written, default=str))
    return run / "trials.json"
