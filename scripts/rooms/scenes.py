"""Three rooms whose ranges of depth differ, so that a calibration made in one can fail in another."""

from dataclasses import dataclass

from raycast import Box, Pattern, Vector

CEILING = 2.6
OAK: Vector = (0.55, 0.33, 0.16)
WHITE: Vector = (0.85, 0.83, 0.78)


@dataclass(frozen=True)
class Room:
    boxes: list[Box]
    lamps: list[Vector]
    # The camera's first and last x, z and degrees turned to the right.
    start: Vector
    end: Vector
    degrees_down: float


Span = tuple[float, float]


def box(x: Span, z: Span, heights: Span, pattern: Pattern, colour: Vector) -> Box:
    """Heights are above the floor, which is at y = 0."""
    return Box((x[0], -heights[1], z[0]), (x[1], -heights[0], z[1]), pattern, colour)


def shell(x: Span, length: float, floor: tuple[Pattern, Vector], far_wall: tuple[Pattern, Vector]) -> list[Box]:
    z = (-1.0, length)
    return [
        box(x, z, (-1, 0), *floor),
        box(x, z, (CEILING, 3), "plaster", WHITE),
        box((x[0] - 1, x[0]), z, (0, CEILING), "plaster", WHITE),
        box((x[1], x[1] + 1), z, (0, CEILING), "plaster", WHITE),
        box(x, (length, length + 1), (0, CEILING), *far_wall),
    ]


def table(x: Span, z: Span, height: float) -> list[Box]:
    corners = [(a, b) for a in (x[0], x[1] - 0.06) for b in (z[0], z[1] - 0.06)]
    legs = [box((a, a + 0.06), (b, b + 0.06), (0, height - 0.05), "wood", OAK) for a, b in corners]
    return [*legs, box(x, z, (height - 0.05, height), "wood", OAK)]


def sofa(x: Span, z: Span, colour: Vector) -> list[Box]:
    return [
        box(x, z, (0, 0.42), "fabric", colour),
        box(x, (z[1] - 0.22, z[1]), (0.42, 0.88), "fabric", colour),
        box((x[0] - 0.2, x[0]), z, (0, 0.62), "fabric", colour),
        box((x[1], x[1] + 0.2), z, (0, 0.62), "fabric", colour),
    ]


ROOMS = {
    "corridor": Room(
        [
            *shell((-1.1, 1.1), 9, ("tiles", (0.5, 0.5, 0.48)), ("bricks", (0.6, 0.27, 0.18))),
            *[box((-1.1, -1.05), (z, z + 0.9), (0, 2.05), "wood", OAK) for z in (2.2, 4.6, 7)],
            *[box((1.06, 1.1), (z, z + 0.9), (1.1, 1.8), "painting", (1, 1, 1)) for z in (2, 3.6, 7.2)],
            box((1.07, 1.1), (5, 6.6), (0.9, 2.1), "glass", (0.55, 0.75, 0.95)),
            box((0.72, 1.1), (3.4, 4.4), (0, 0.72), "books", (1, 1, 1)),
            *table((-1.1, -0.7), (3.3, 4.4), 0.45),
        ],
        [(0, -2.2, 1.5), (0, -2.2, 4.5), (0, -2.2, 7.5)],
        (-0.6, 0, 14),
        (0.5, 1.3, -12),
        9,
    ),
    "living-room": Room(
        [
            *shell((-2.6, 2.6), 4.8, ("wood", OAK), ("bricks", (0.62, 0.32, 0.22))),
            *sofa((-1.3, 0.5), (3.8, 4.7), (0.13, 0.27, 0.36)),
            *table((-0.9, 0.2), (2.6, 3.2), 0.42),
            box((-1.5, 0.9), (2.1, 3.7), (0, 0.015), "painting", (0.6, 0.45, 0.35)),
            box((1.2, 2.4), (4.4, 4.8), (0, 2.16), "books", (1, 1, 1)),
            box((-1, 0.3), (4.76, 4.8), (1.25, 2.05), "painting", (1, 1, 1)),
            box((-2.6, -2.57), (2.6, 4.2), (0.8, 2.1), "glass", (0.55, 0.75, 0.95)),
            box((1.3, 1.9), (2.7, 3.3), (0, 0.45), "fabric", (0.65, 0.42, 0.1)),
        ],
        [(0, -2.2, 2.8), (-1, -1.9, 0.5)],
        (-1, 0.4, 20),
        (1, 0.6, -28),
        12,
    ),
    "office": Room(
        [
            *shell((-1.7, 1.7), 2.5, ("fabric", (0.25, 0.27, 0.3)), ("plaster", (0.6, 0.7, 0.62))),
            *table((-1, 0.7), (1.7, 2.45), 0.74),
            box((-0.5, 0.15), (2.2, 2.23), (0.9, 1.3), "glass", (0.04, 0.06, 0.1)),
            box((-0.22, -0.13), (2.23, 2.3), (0.74, 1.1), "plaster", (0.1, 0.1, 0.1)),
            box((-0.42, 0.05), (1.85, 2), (0.74, 0.76), "bricks", (0.3, 0.3, 0.3)),
            box((0.3, 0.62), (2.15, 2.4), (0.74, 1.02), "books", (1, 1, 1)),
            box((0.9, 1.7), (2.15, 2.5), (0, 1.8), "books", (1, 1, 1)),
            box((-1.65, -1.15), (1.9, 2.5), (0, 1.05), "tiles", (0.5, 0.52, 0.58)),
            box((-1.3, -0.6), (2.47, 2.5), (1.25, 1.8), "painting", (1, 1, 1)),
        ],
        [(0.2, -2.2, 1.2), (-0.8, -1.7, 0)],
        (-0.75, 0.3, 20),
        (0.75, 0.35, -24),
        15,
    ),
}
