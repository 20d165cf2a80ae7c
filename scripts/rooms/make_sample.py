"""Renders public/rooms. Needs NumPy, SciPy and Pillow: python scripts/rooms/make_sample.py"""

import json
from pathlib import Path

import numpy as np
from PIL import Image
from raycast import Array, Rendering, render
from scenes import ROOMS, Room
from scipy.ndimage import gaussian_filter, maximum_filter, minimum_filter
from scipy.spatial.transform import Rotation

OUT = Path(__file__).parents[2] / "public" / "rooms"
FRAMES = 12
WIDTH, HEIGHT, FOCAL = 320, 240, 280.0
EYE_HEIGHT = 1.35
CREDIT = "Made for Depth Inspector. The predictions and the sensor are simulated from the truth, by no depth model."


def pose_at(room: Room, share: float) -> Array:
    x, z, yaw = np.array(room.start) * (1 - share) + np.array(room.end) * share
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("YX", [yaw, -room.degrees_down], degrees=True).as_matrix()
    pose[:3, 3] = x, -EYE_HEIGHT + 0.04 * np.sin(9 * share), z
    return pose


def simulate_prediction(view: Rendering, rng: np.random.Generator) -> Array:
    """Errs as small models do: soft edges, a squeezed range, a drifting scale, and glass taken for an opening."""
    log_depth = gaussian_filter(np.log(view.depth) + 0.25 * view.glass, 1.5)
    bend = gaussian_filter(rng.normal(size=log_depth.shape), 14, mode="wrap")
    log_prediction = 0.72 * log_depth - 0.05 + 0.045 * bend / bend.std() + rng.normal(0, 0.03)
    rows, columns = log_depth.shape
    return np.asarray(np.exp(log_prediction.reshape(rows // 2, 2, columns // 2, 2).mean(axis=(1, 3))))


def simulate_sensor(view: Rendering) -> tuple[Array, Array]:
    """Depth in 1 cm steps, and a confidence of 0, 1 or 2. It is blind past 5 m, and sees through glass."""
    on_edge = maximum_filter(view.depth, 3) > 1.15 * minimum_filter(view.depth, 3)
    depth = np.where(on_edge, gaussian_filter(view.depth, 1), view.depth) + 1.2 * view.glass
    depth[(view.depth > 5) | (view.facing < 0.2)] = 0
    confidence = np.select([(depth == 0) | view.glass, on_edge], [0, 1], 2)
    return np.round(depth, 2), confidence


def millimetres(depth: Array) -> Image.Image:
    return Image.fromarray(np.round(depth * 1000).astype(np.uint16))


def frame_files(room: Room, pose: Array, rng: np.random.Generator) -> dict[str, Image.Image]:
    fine = render(room.boxes, room.lamps, pose, (2 * WIDTH, 2 * HEIGHT), 2 * FOCAL)
    view = render(room.boxes, [], pose, (WIDTH // 2, HEIGHT // 2), FOCAL / 2)
    sensor, confidence = simulate_sensor(view)
    return {
        "rgb/{}.jpg": Image.fromarray(np.round(fine.colour * 255).astype(np.uint8)).reduce(2),
        "truth/{}.png": millimetres(view.depth),
        "pred-simulated/{}.png": millimetres(simulate_prediction(view, rng)),
        "sensor/{}.png": millimetres(sensor),
        "confidence/{}.png": Image.fromarray(confidence.astype(np.uint8)),
    }


def main() -> None:
    rng = np.random.default_rng(0)
    lens = {"width": WIDTH, "height": HEIGHT, "fx": FOCAL, "fy": FOCAL, "cx": (WIDTH - 1) / 2, "cy": (HEIGHT - 1) / 2}
    cameras = {}
    files = ["cameras.json"]
    for room_name, room in ROOMS.items():
        for index in range(FRAMES):
            name = f"{room_name}/{index:02}"
            pose = pose_at(room, index / (FRAMES - 1))
            cameras[name] = {**lens, "pose": pose.round(6).ravel().tolist()}
            for pattern, image in frame_files(room, pose, rng).items():
                files.append(pattern.format(name))
                path = OUT / files[-1]
                path.parent.mkdir(parents=True, exist_ok=True)
                image.save(path, optimize=True, quality=82)
    (OUT / "cameras.json").write_text(json.dumps(cameras) + "\n")
    listing = {"formatVersion": 1, "title": "Three rendered rooms", "credit": CREDIT, "files": sorted(files)}
    (OUT / "index.json").write_text(json.dumps(listing, indent=1) + "\n")


if __name__ == "__main__":
    main()
