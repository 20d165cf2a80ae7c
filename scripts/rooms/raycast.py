"""A small ray caster for rooms made of textured boxes. World axes are x right, y down and z forward, in metres."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Vector = tuple[float, float, float]
Pattern = Literal["plaster", "wood", "tiles", "bricks", "fabric", "books", "painting", "glass"]

NOISE = np.random.default_rng(0).random((64, 64))


@dataclass(frozen=True)
class Box:
    low: Vector
    high: Vector
    pattern: Pattern
    colour: Vector


@dataclass(frozen=True)
class Rendering:
    colour: Array
    depth: Array
    glass: NDArray[np.bool_]
    # The cosine between each ray and the surface's normal.
    facing: Array


def lattice(u: Array, v: Array) -> Array:
    """One random value for each unit square."""
    return np.asarray(NOISE[np.floor(u).astype(int) % 64, np.floor(v).astype(int) % 64])


def noise(u: Array, v: Array) -> Array:
    a, b = u % 1, v % 1
    a, b = a * a * (3 - 2 * a), b * b * (3 - 2 * b)
    top = lattice(u, v) * (1 - a) + lattice(u + 1, v) * a
    bottom = lattice(u, v + 1) * (1 - a) + lattice(u + 1, v + 1) * a
    return np.asarray(top * (1 - b) + bottom * b)


def blocks(u: Array, v: Array, width: float, height: float, stagger: float, joint: float) -> Array:
    row = v / height
    column = u / width + stagger * np.floor(row)
    in_joint = (column % 1 < joint / width) | (row % 1 < joint / height)
    return np.where(in_joint, 0.5, 0.75 + 0.35 * lattice(column, row))


def texture(pattern: Pattern, u: Array, v: Array) -> Array:
    """A factor on the box's colour, for each channel. Every pattern has some grain, so that views can be matched."""
    grain = 0.8 + 0.2 * noise(9 * u, 9 * v) + 0.2 * noise(23 * u, 23 * v)
    if pattern == "books":
        shelf = np.floor(v / 0.36)
        spines = np.stack([lattice(19 * u + 7 * channel, shelf) for channel in range(3)], axis=-1)
        gap = v / 0.36 % 1 < 0.15 + 0.25 * lattice(19 * u, shelf + 9)
        return np.where(gap[:, None], 0.12, 0.15 + spines**2)
    if pattern == "painting":
        return np.stack([0.15 + 1.1 * noise(5 * u + 11 * channel, 5 * v) ** 2 for channel in range(3)], axis=-1)
    if pattern == "wood":
        grain = blocks(u, v, 0.16, 1.3, 0, 0.008) * (0.7 + 0.5 * noise(45 * u, 4 * v))
    elif pattern == "tiles":
        grain = grain * blocks(u, v, 0.4, 0.4, 0, 0.015)
    elif pattern == "bricks":
        grain = grain * blocks(u, v, 0.25, 0.09, 0.5, 0.014)
    elif pattern == "fabric":
        grain = grain * (0.7 + 0.5 * noise(31 * u, 31 * v))
    elif pattern == "glass":
        grain = 1.6 * blocks(u, v, 0.6, 0.7, 0, 0.04) * (0.8 + 0.4 * noise(2 * u, 3 * v))
    return np.repeat(grain[:, None], 3, axis=1)


def cast(boxes: list[Box], origins: Array, directions: Array) -> tuple[Array, NDArray[np.int_], NDArray[np.int_]]:
    """For each ray: how many lengths of its direction it travels, the box that it hits, and that face's axis."""
    nearest = np.full(len(directions), np.inf)
    which = np.zeros(len(directions), dtype=int)
    axis = np.zeros(len(directions), dtype=int)
    inverse = 1 / np.where(directions == 0, 1e-12, directions)
    for index, box in enumerate(boxes):
        a, b = (np.array(box.low) - origins) * inverse, (np.array(box.high) - origins) * inverse
        entries = np.minimum(a, b)
        enter = entries.max(axis=1)
        hit = (enter > 0) & (enter < nearest) & (enter < np.maximum(a, b).min(axis=1))
        nearest[hit], which[hit], axis[hit] = enter[hit], index, entries[hit].argmax(axis=1)
    return nearest, which, axis


def render(boxes: list[Box], lamps: list[Vector], pose: Array, size: tuple[int, int], focal: float) -> Rendering:
    width, height = size
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)
    # With z = 1 in the camera's frame, the distance travelled is the depth.
    rays = np.stack([x / focal, y / focal, np.ones_like(x)], axis=-1).reshape(-1, 3) @ pose[:3, :3].T
    depth, which, axis = cast(boxes, pose[:3, 3], rays)
    points = pose[:3, 3] + rays * depth[:, None]
    normals = -np.sign(rays) * np.eye(3)[axis]

    u = np.where(axis == 0, points[:, 2], points[:, 0])
    v = np.where(axis == 1, points[:, 2], points[:, 1])
    albedo = np.zeros_like(points)
    for index, box in enumerate(boxes):
        on = which == index
        albedo[on] = np.array(box.colour) * texture(box.pattern, u[on], v[on])

    light = 0.34 + 0.06 * normals[:, 0]
    for lamp in lamps:
        towards = np.array(lamp) - points
        distance = np.linalg.norm(towards, axis=1)
        lit = cast(boxes, points + 1e-4 * normals, towards)[0] > 1
        light += lit * np.maximum((normals * towards).sum(axis=1), 0) / distance * 3.2 / (3 + distance**2)

    return Rendering(
        colour=(np.clip(albedo * light[:, None], 0, 1) ** (1 / 2.2)).reshape(height, width, 3),
        depth=depth.reshape(height, width),
        glass=np.array([box.pattern == "glass" for box in boxes])[which].reshape(height, width),
        facing=(-(normals * rays).sum(axis=1) / np.linalg.norm(rays, axis=1)).reshape(height, width),
    )
