// Which points the cloud keeps, so that nothing floats between a near surface and a far one. `gpu/shapes.ts` draws by
// the same rule; this side finds the point under the pointer.

import type { Size } from "../core/depth-map.ts";
import type { Place } from "../core/places.ts";
import { largestStep } from "../geometry/surface.ts";
import { projector, unprojector } from "./orbit.ts";
import type { Cloud } from "./paint.ts";
import { depthAt, nearest, pixelAt, pixelCentre } from "./sample.ts";
import { spreadIndices } from "./sparse.ts";
import type { Position } from "./viewport.ts";

/** The depth of a point's pixel, or NaN where it lies between its neighbours and on the surface of neither. */
export function surfaceDepth({ depth, camera }: Pick<Cloud, "depth" | "camera">, point: Place): number {
  const { values } = depth;
  const { x, y } = pixelAt(values, point);
  const unshifted = { ...depth, shift: undefined };
  const at = (dx: number, dy: number) => depthAt(unshifted, pixelCentre(values, { x: x + dx, y: y + dy }), nearest);
  const z = at(0, 0);
  const step = largestStep(camera, values) * z;
  const between = (a: number, b: number) => Math.min(a, b) < z - step && Math.max(a, b) > z + step;
  return !(z > 0) || between(at(-1, 0), at(1, 0)) || between(at(0, -1), at(0, 1))
    ? Number.NaN
    : depthAt(depth, point, nearest);
}

const MOST_CANDIDATES = 12_000;
const PICK_RADIUS = 8;

/** Gives the point of the photo that the cloud shows at a position: the nearest to the eye of those around it. */
export function cloudPicker(cloud: Cloud, pane: Size): (position: Position) => Place | undefined {
  const { values } = cloud.depth;
  const [project, unproject] = [projector(cloud, pane), unprojector(cloud.camera)];
  const candidates = [...spreadIndices(values.data.length, MOST_CANDIDATES)].flatMap((index) => {
    const point = pixelCentre(values, { x: index % values.width, y: Math.floor(index / values.width) });
    const seen = project(unproject(point, surfaceDepth(cloud, point)));
    return seen ? [{ point, ...seen }] : [];
  });
  return ({ x, y }) => {
    let [best, least] = [undefined as Place | undefined, Number.POSITIVE_INFINITY];
    for (const candidate of candidates) {
      const off = Math.hypot(candidate.x - x, candidate.y - y) / PICK_RADIUS;
      // Among points on one surface, the one nearest the pointer wins.
      const cost = candidate.far * (1 + 0.1 * off);
      if (off <= 1 && cost < least) [best, least] = [candidate.point, cost];
    }
    return best;
  };
}
