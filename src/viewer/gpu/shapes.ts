// Where a paint goes: on one flat quad, or on a quad for each point of a cloud. Neither needs a vertex buffer.
import { float, max, min, select, varying, vec2, vec4, vertexIndex } from "three/tsl";
import type { Size } from "../../core/depth-map.ts";
import { largestStep } from "../../geometry/surface.ts";
import type { Sent } from "../messages.ts";
import { eyeFocal, eyeRows, NEAR_PLANE } from "../orbit.ts";
import type { Cloud, PhotoBox, Picture } from "../paint.ts";
import type { Inputs, Vec2, Vec4 } from "./inputs.ts";
import { bentRay, depthOf, mixValid, pinholeOf } from "./values.ts";

export interface Shape {
  /** In clip space. */
  readonly position: Vec4;
  readonly uv: Vec2;
}

export type FlatPicture = Sent<Picture> & { placement: PhotoBox };
export type CloudPicture = Sent<Picture> & { cloud: Sent<Cloud> };

export const QUAD_VERTICES = 6;

/** (0, 0) (1, 0) (0, 1), then (1, 0) (0, 1) (1, 1). */
function quadCorner(): Vec2 {
  const vertex = vertexIndex.mod(QUAD_VERTICES);
  const corner = vertex.mod(3).add(vertex.div(3));
  return vec2(float(corner.mod(2)), float(corner.div(2)));
}

export function flatShape(inputs: Inputs<FlatPicture>): Shape {
  const box = inputs.four(({ placement: { left, top, width, height } }) => [left, top, width, height]);
  const pane = inputs.size((picture) => picture.size);
  // The quad is cut to the pane here: the GPU's own clipping is too coarse for one that is a thousand panes wide.
  const position = box.xy.add(quadCorner().mul(box.zw)).clamp(vec2(0), pane);
  const clip = position.div(pane).mul(2).sub(1);
  return { position: vec4(clip.x, clip.y.negate(), 0.5, 1), uv: varying(position.sub(box.xy).div(box.zw)) };
}

const MOST_POINTS = 600_000;

/** The finer of the depth's pixels and the photo's, but no finer than the pane can show. */
export function cloudGrid({ cloud, paint, size, pixelRatio }: CloudPicture): Size {
  const { values } = cloud.depth;
  const { width, height } = paint.photo && paint.photo.width > values.width && !values.reach ? paint.photo : values;
  const visible = values.reach
    ? MOST_POINTS
    : (size.width * size.height * pixelRatio) / (2 * cloud.orbit.distance ** 2);
  const scale = Math.min(Math.sqrt(Math.min(visible, MOST_POINTS) / (width * height)), 1);
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/** Only a cloud whose lens `distorts` has knots to look its rays up in. */
export function cloudShape(inputs: Inputs<CloudPicture>, distorts: boolean): Shape {
  const cloud = inputs.of((picture) => picture.cloud);
  const grid = inputs.size(cloudGrid);
  const [index, columns] = [vertexIndex.div(QUAD_VERTICES), grid.x.toUint()];
  const uv = vec2(float(index.mod(columns)), float(index.div(columns)))
    .add(0.5)
    .div(grid)
    .toVar();
  const { z, kept } = surfaceDepth(cloud, uv);

  const lens = pinholeOf(cloud);
  const bent = distorts ? bentRay(cloud, uv) : undefined;
  const point = vec4((bent?.ray ?? uv.mul(lens.xy).sub(lens.zw)).mul(z), z, 1).toVar();
  const [x, y, far] = [0, 1, 2].map((row) => cloud.four((data) => eyeRows(data)[row]).dot(point));

  // A quad is as wide as its pixel at that depth, with as much to spare for a slanted surface, and never vanishes.
  const focal = inputs.number(({ cloud: { camera }, size }) => eyeFocal(camera, size));
  const pivot = cloud.number((data) => data.pivot);
  const side = max(lens.xy.div(grid).mul(z.div(pivot)).mul(2), vec2(far.mul(1.5).div(focal)));
  const eye = vec2(x, y).add(quadCorner().sub(0.5).mul(side));
  const clip = eye.mul(focal.mul(2)).div(inputs.size((picture) => picture.size));
  const position = vec4(clip.x, clip.y.negate(), far.sub(NEAR_PLANE), far);
  const isShown = bent ? kept.and(bent.isSeen) : kept;
  return { position: select(isShown.and(far.greaterThan(NEAR_PLANE)), position, vec4(2, 2, 2, 1)), uv: varying(uv) };
}

/** See `../surfaces.ts`. Between pixels it mixes only those on the nearest one's surface. */
function surfaceDepth(cloud: Inputs<Sent<Cloud>>, uv: Vec2) {
  const { values, calibrated, factor } = depthOf(cloud.of((data) => data.depth));
  const pixel = uv.mul(values.size).floor().toVar();
  const own = values.at(pixel);
  const z = calibrated(own.value).value.toVar();
  const step = cloud.number(({ camera, depth }) => largestStep(camera, depth.values)).mul(z);
  const between = (axis: Vec2) => {
    const [before, after] = [values.at(pixel.sub(axis)), values.at(pixel.add(axis))];
    const [a, b] = [calibrated(before.value).value, calibrated(after.value).value];
    const apart = min(a, b)
      .lessThan(z.sub(step))
      .and(max(a, b).greaterThan(z.add(step)));
    return apart.and(before.valid).and(after.valid);
  };
  const onSurface = values.around(uv).map(({ value: stored, valid, weight }) => {
    const { value } = calibrated(stored);
    return { value, weight, valid: valid.and(value.sub(z).abs().lessThanEqual(step)) };
  });
  const floats = between(vec2(1, 0)).or(between(vec2(0, 1)));
  const kept = own.valid.and(z.greaterThan(0)).and(floats.not());
  return { z: mixValid(onSurface).mul(factor(uv)).toVar(), kept };
}
