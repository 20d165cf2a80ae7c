"""Unpacks a ROS 2 bag of .db3 files into photos/ and sensor/: bag_to_folders.py BAG COLOUR_TOPIC DEPTH_TOPIC."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

ENCODINGS = {"rgb8": ("u1", 3), "bgr8": ("u1", 3), "16UC1": ("u2", 1), "mono16": ("u2", 1), "32FC1": ("f4", 1)}


def save(image: Any, folder: Path) -> None:
    """Writes a sensor_msgs/Image under its time: colour as PNG, and depth as NPY in its own type."""
    if getattr(image, "encoding", None) not in ENCODINGS:
        sys.exit(f"Only sensor_msgs/Image in {', '.join(ENCODINGS)} is read.")
    kind, channels = ENCODINGS[image.encoding]
    rows = image.data.view((">" if image.is_bigendian else "<") + kind).reshape(image.height, -1)
    pixels = rows[:, : image.width * channels].reshape(image.height, image.width, channels)
    name = f"{image.header.stamp.sec}.{image.header.stamp.nanosec // 1000:06d}"
    folder.mkdir(exist_ok=True)
    if channels == 1:
        np.save(folder / f"{name}.npy", pixels[..., 0])
    else:
        Image.fromarray(pixels[..., ::-1] if image.encoding == "bgr8" else pixels).save(folder / f"{name}.png")


def main(bag: str, colour_topic: str, depth_topic: str) -> None:
    folders = {colour_topic: Path("photos"), depth_topic: Path("sensor")}
    with AnyReader([Path(bag)], default_typestore=get_typestore(Stores.LATEST)) as reader:
        if absent := folders.keys() - reader.topics.keys():
            sys.exit(f"{bag} has no {' or '.join(absent)}. It has {', '.join(reader.topics)}.")
        for connection, _, data in reader.messages([one for one in reader.connections if one.topic in folders]):
            save(reader.deserialize(data, connection.msgtype), folders[connection.topic])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
