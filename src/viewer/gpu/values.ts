// The numbers behind a picture, for every pixel. `../sample.ts` does the same sums for one point.
import { float, int, ivec2, max, select, vec2 } from "three/tsl";
import type { Threshold } from "../../core/error-field.ts";
import { RAY_CELLS } from "../../geometry/rays.ts";
import type { Handle, Sent } from "../messages.ts";
import type { Depth, DrawnField, Relief, Truth } from "../paint.ts";
import type { Bool, Float, Inputs, Vec2, Vec4 } from "./inputs.ts";
import { HOLE } from "./textures.ts";

export interface Value {
  readonly value: Float;
  readonly valid: Bool;
}

/** As near to ∞ as can still be multiplied in 32 bits. */
const VAST = 1e18;

export const pixelCentre = (size: Vec2, uv: Vec2): Vec2 => uv.mul(size).floor().add(0.5).div(size);

export function planeOf(inputs: Inputs<Handle | undefined>) {
  const texels = inputs.texture((handle, textures) => textures.plane(handle));
  const size = inputs.size((handle, textures) => textures.plane(handle).image);
  const sparse = inputs.flag((handle) => (handle?.reach ?? 0) > 0);
  const inside = (pixel: Vec2) => ivec2(pixel.clamp(vec2(0), size.sub(1)));
  const at = (pixel: Vec2): Value => {
    const stored = texels.load(inside(pixel)).r.toVar();
    const valid = stored.greaterThan(HOLE / 2);
    return { value: select(valid, stored, 0), valid };
  };
  const nearest = (uv: Vec2) => at(uv.mul(size).floor());
  /** The four pixels around a point, each with its share of a bilinear mix. */
  const around = (uv: Vec2) => {
    const position = uv.mul(size).sub(0.5).toVar();
    return [vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)].map((corner) => {
      const pixel = position.floor().add(corner);
      const shares = pixel.sub(position).abs().oneMinus();
      return { ...at(pixel), weight: shares.x.mul(shares.y) };
    });
  };
  const bilinear = (uv: Vec2): Value => ({ value: mixValid(around(uv)), valid: nearest(uv).valid });
  const shownPoint = (uv: Vec2): Vec2 => {
    const shown = inputs.texture((handle, textures) => textures.shown(handle));
    const [index, width] = [int(shown.load(inside(uv.mul(size).floor())).r), int(size.x)];
    const sample = vec2(float(index.mod(width)), float(index.div(width)));
    return select(sparse, sample.add(0.5).div(size), pixelCentre(size, uv)).toVar();
  };
  return { size, sparse, at, nearest, around, bilinear, shownPoint };
}

export function mixValid(parts: readonly (Value & { weight: Float })[]): Float {
  let [sum, total]: Float[] = [float(0), float(0)];
  for (const { value, valid, weight } of parts) {
    const share = weight.mul(float(valid));
    [sum, total] = [sum.add(share.mul(value)), total.add(share)];
  }
  return sum.div(max(total, 1e-9)).toVar();
}

/** With no distortion, the ray at `uv` is `uv` times the first two, less the last two. */
export function pinholeOf(inputs: Inputs<Sent<Relief>>): Vec4 {
  return inputs.four(({ camera: { width, height, fx, fy, cx, cy } }) => [
    width / fx,
    height / fy,
    (cx + 0.5) / fx,
    (cy + 0.5) / fy,
  ]);
}

/** As `raysOf` has it, with how the ray changes across the whole photo and down it. */
export function bentRay(inputs: Inputs<Sent<Relief>>, uv: Vec2) {
  const place = uv
    .mul(RAY_CELLS)
    .add(0.5)
    .div(RAY_CELLS + 1);
  const [across, down] = (["across", "down"] as const).map((axis) =>
    planeOf(inputs.of(({ rays }) => rays?.[axis])).around(place),
  );
  const change = (from: number, to: number) =>
    vec2(across[to].value.sub(across[from].value), down[to].value.sub(down[from].value))
      .mul(across[from].weight.add(across[to].weight))
      .mul(RAY_CELLS);
  return {
    ray: vec2(mixValid(across), mixValid(down)),
    byU: change(0, 1).add(change(2, 3)),
    byV: change(0, 2).add(change(1, 3)),
    isSeen: across.map(({ valid }) => valid).reduce((a, b) => a.and(b)),
  };
}

export function depthOf(inputs: Inputs<Sent<Depth>>) {
  const values = planeOf(inputs.of((depth) => depth.values));
  const shift = planeOf(inputs.of((depth) => depth.shift));
  const line = inputs.four(({ calibration: { alpha, beta }, limits }) => [
    alpha,
    beta,
    limits?.minDepth ?? -VAST,
    limits?.maxDepth ?? VAST,
  ]);
  const invertsFirst = inputs.flag(({ calibration }) => calibration.holds !== calibration.space);
  const invertsLast = inputs.flag(({ calibration }) => calibration.space === "inverse");
  const invertIf = (flag: Bool, value: Float) => select(flag, max(value, 1 / VAST).reciprocal(), value);
  const calibrated = (stored: Float) => {
    const free = invertIf(invertsLast, invertIf(invertsFirst, stored).mul(line.x).add(line.y)).toVar();
    return { value: free.clamp(line.z, line.w), clamped: free.lessThan(line.z).or(free.greaterThan(line.w)) };
  };
  const factor = (uv: Vec2) => shift.bilinear(uv).value.exp();
  const at = (uv: Vec2) => {
    const stored = values.bilinear(uv);
    const { value, clamped } = calibrated(stored.value);
    return { value: value.mul(factor(uv)).toVar(), valid: stored.valid, clamped };
  };
  return { values, calibrated, factor, at };
}

/** The truth's pixel that shows at `uv`, and where its centre is. */
export function truthOf(inputs: Inputs<Sent<Truth>>, uv: Vec2): Value & { point: Vec2; sparse: Bool } {
  const plane = planeOf(inputs.of((truth) => truth.values));
  const [least, most] = [
    inputs.number(({ limits }) => limits.minDepth),
    inputs.number(({ limits }) => limits.maxDepth),
  ];
  const crop = inputs.four(({ crop: { left, top, right, bottom }, values: { width, height } }) => [
    left / width,
    top / height,
    right / width,
    bottom / height,
  ]);
  const point = plane.shownPoint(uv);
  const { value, valid } = plane.nearest(point);
  const inCrop = point.greaterThan(crop.xy).all().and(point.lessThan(crop.zw).all());
  const scored = valid.and(inCrop).and(value.greaterThan(least)).and(value.lessThan(most));
  return { value, valid: scored, point, sparse: plane.sparse };
}

export function fieldOf(inputs: Inputs<Sent<DrawnField>>, uv: Vec2) {
  const point = pixelCentre(
    inputs.size((field) => field.centre),
    uv,
  ).toVar();
  const depth = depthOf(inputs.of((field) => field.depth)).at(point);
  const centre = planeOf(inputs.of((field) => field.centre)).nearest(point).value;
  const probabilities = (threshold: Inputs<Threshold>) => {
    const scale = planeOf(inputs.of((field) => field.scale)).nearest(point).value;
    const whole = select(
      threshold.flag(({ unit }) => unit === "metres"),
      depth.value,
      100,
    );
    const relative = threshold
      .number(({ value }) => value)
      .div(whole)
      .toVar();
    const logistic = (x: Float) => x.div(scale).clamp(-30, 30).exp().add(1).reciprocal();
    const under = logistic(relative.add(1).log().sub(centre)).toVar();
    const over = logistic(centre.sub(max(relative.oneMinus(), 1 / VAST).log()));
    return { under, over: select(relative.lessThan(1), over, 0).toVar() };
  };
  const valid = depth.valid.and(depth.value.greaterThan(0));
  return { depth: depth.value, valid, relativeError: centre.exp().oneMinus(), probabilities };
}
