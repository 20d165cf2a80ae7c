// The eye that looks at the point cloud. Axes are the camera's: x right, y down, z forward.

import type { Size } from "../core/depth-map.ts";
import type { Place } from "../core/places.ts";
import type { Camera } from "../geometry/camera.ts";
import { raysOf } from "../geometry/rays.ts";
import type { Cloud } from "./paint.ts";
import { clamp, type Position } from "./viewport.ts";

/** Lengths are in units of the pivot's depth, so one orbit suits a room and a street. Angles are in radians. */
export interface Orbit {
  readonly yaw: number;
  readonly pitch: number;
  readonly distance: number;
  readonly x: number;
  readonly y: number;
}

/** From a little above and to one side: seen from the camera itself, a cloud looks like the photo. */
export const FIRST_ORBIT: Orbit = { yaw: 0.3, pitch: 0.2, distance: 1.35, x: 0, y: 0 };

type Vector = readonly [x: number, y: number, z: number];
type MatrixRow = readonly [number, number, number, number];

/** The eye sees nothing nearer than this. */
export const NEAR_PLANE = 0.01;

export function turn(orbit: Orbit, by: Position): Orbit {
  return { ...orbit, yaw: orbit.yaw - by.x / 200, pitch: clamp(orbit.pitch + by.y / 200, -Math.PI / 2, Math.PI / 2) };
}

export function slide(orbit: Orbit, by: Position): Orbit {
  return { ...orbit, x: orbit.x + (by.x * orbit.distance) / 500, y: orbit.y + (by.y * orbit.distance) / 500 };
}

export function approach(orbit: Orbit, factor: number): Orbit {
  return { ...orbit, distance: clamp(orbit.distance / factor, 0.05, 20) };
}

/** The rows of the 3×4 matrix from the camera's axes to the eye's. */
export function eyeRows({
  orbit: { yaw, pitch, distance, x, y },
  pivot,
}: Pick<Cloud, "orbit" | "pivot">): readonly [MatrixRow, MatrixRow, MatrixRow] {
  const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const row = (a: number, b: number, c: number, offset: number): MatrixRow => [
    a / pivot,
    b / pivot,
    c / pivot,
    offset - c,
  ];
  return [row(cy, 0, sy, x), row(sp * sy, cp, -sp * cy, y), row(-cp * sy, sp, cp * cy, distance)];
}

/** In the pane's pixels: the camera's own field of view, fitted to the pane. */
export function eyeFocal(camera: Camera, pane: Size): number {
  return Math.min((pane.width * camera.fx) / camera.width, (pane.height * camera.fy) / camera.height);
}

export function unprojector(camera: Camera): (place: Place, z: number) => Vector {
  const { across, down } = raysOf(camera, { width: 1, height: 1 });
  return ({ u, v }, z) => [across(u - 0.5, v - 0.5) * z, down(u - 0.5, v - 0.5) * z, z];
}

/** Gives where a point falls in the pane and how far it is from the eye, or nothing if it is behind the eye. */
export function projector(cloud: Cloud, pane: Size): (point: Vector) => (Position & { far: number }) | undefined {
  const rows = eyeRows(cloud);
  const focal = eyeFocal(cloud.camera, pane);
  return ([px, py, pz]) => {
    const [x, y, far] = rows.map((row) => row[0] * px + row[1] * py + row[2] * pz + row[3]);
    if (!(far > NEAR_PLANE)) return undefined;
    return { x: pane.width / 2 + (focal * x) / far, y: pane.height / 2 + (focal * y) / far, far };
  };
}
