// SVG paths of what lies over a picture, for the panes and for figures.
import type { Size } from "../../core/depth-map.ts";
import type { Camera } from "../../geometry/camera.ts";
import { projector, unprojector } from "../../viewer/orbit.ts";
import type { Cloud, PhotoBox } from "../../viewer/paint.ts";
import { type Position, toPosition } from "../../viewer/viewport.ts";
import type { Strokes } from "./content.ts";

/** Of the depth that the cloud turns about. */
const CAMERA_LENGTH = 0.06;
const CORNERS = [
  { u: 0, v: 0 },
  { u: 1, v: 0 },
  { u: 1, v: 1 },
  { u: 0, v: 1 },
];

export const ring = ({ x, y }: Position, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

export const line = (from: Position, to: Position) => `M${from.x} ${from.y}L${to.x} ${to.y}`;

export function strokesPath({ marks }: Strokes, placement: PhotoBox): string {
  return marks
    .map(({ from, to }) => {
      const start = toPosition(placement, from);
      return to ? ring(start, 1) + line(start, toPosition(placement, to)) : ring(start, 3);
    })
    .join("");
}

/** A small pyramid with its tip at the camera, without the edges that pass behind the eye. */
export function cameraPath(camera: Camera, cloud: Cloud, pane: Size): string {
  const project = projector(cloud, pane);
  const { pose } = camera;
  const onPane = ([x, y, z]: readonly [number, number, number]) => {
    if (!pose) return project([x, y, z]);
    const along = (row: number) => pose[row] * x + pose[row + 1] * y + pose[row + 2] * z + pose[row + 3];
    return project([along(0), along(4), along(8)]);
  };
  const tip = onPane([0, 0, 0]);
  const rim = CORNERS.map((corner) => onPane(unprojector(camera)(corner, CAMERA_LENGTH * cloud.pivot)));
  const edges = rim.flatMap((corner, i) =>
    [tip, rim[(i + 1) % rim.length]].map((end) => corner && end && line(corner, end)),
  );
  return edges.join("");
}
