"""Splits a user's frames by scene, since frames of one place are too alike to test each other."""

import hashlib
import math
import re
from dataclasses import dataclass

from dedn.command import InputError

HELD_OUT_SHARE = 0.2
TOP_FOLDER = "."

Scenes = dict[str, list[str]]  # each scene's frames


@dataclass(frozen=True)
class Split:
    training: Scenes
    held_out: Scenes


def scene_of(name: str, pattern: re.Pattern[str] | None) -> str:
    if pattern is None:
        return name.rpartition("/")[0] or TOP_FOLDER
    match = pattern.search(name)
    if not match or not match[0]:
        raise InputError(f"--scene-pattern finds no scene in the name {name!r}.")
    return match[0]


def split_scenes(names: list[str], pattern: re.Pattern[str] | None, hold_out: list[str]) -> Split:
    scenes: Scenes = {}
    for name in names:
        scenes.setdefault(scene_of(name, pattern), []).append(name)
    if len(scenes) < 2:
        raise InputError(
            "All of the frames are in one scene, so none can be held out to test the result. Give each place a "
            "subfolder, or find it in the frames' names with --scene-pattern. For a single place, fit the detector "
            "with `depth-inspector calibrate --rgb R --save FILE` instead."
        )
    for scene in hold_out:
        if scene not in scenes:
            raise InputError(f"--hold-out: there is no scene {scene!r}. The scenes are {listed(scenes)}.")
    shuffled = sorted(scenes, key=lambda scene: hashlib.sha256(scene.encode()).digest())
    held_out = set(hold_out or shuffled[: math.ceil(HELD_OUT_SHARE * len(scenes))])
    if len(held_out) == len(scenes):
        raise InputError("--hold-out leaves no scene to train on.")
    return Split(
        training={scene: frames for scene, frames in scenes.items() if scene not in held_out},
        held_out={scene: frames for scene, frames in scenes.items() if scene in held_out},
    )


def thinned(scenes: Scenes, most: int) -> dict[str, str]:
    """At most so many frames, evenly spaced, each with its scene."""
    frames = [(name, scene) for scene, names in scenes.items() for name in names]
    count = min(most, len(frames))
    return dict(frames[(2 * index + 1) * len(frames) // (2 * count)] for index in range(count))


def listed(scenes: Scenes, most: int = 8) -> str:
    shown = ", ".join(repr(scene) for scene in list(scenes)[:most])
    return shown if len(scenes) <= most else f"{shown} and {len(scenes) - most} more"
