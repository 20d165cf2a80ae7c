// Lucas and Kanade's steps, on four pixels of a patch at a time.
import { PATCH_PIXELS, PATCH_REACH, Patch, Warp } from "../patch-layout";
import { sampled } from "./bilinear";
import { total } from "./lanes";
import { multiplyAdd } from "./maths";

const STEPS = 6;
/** In pixels of the patch. */
const SETTLED: f32 = 0.03;
const FURTHEST: f32 = 3;
/** Of a patch's own energy, the most that may be left unexplained. */
const WORST_LEFT: f32 = 0.45;
/** Along an edge nothing holds the patch, so this share of its gradients does. */
const DAMPING: f32 = 0.04;

function isInside(x: f32, y: f32, reachX: f32, reachY: f32, width: i32, height: i32): bool {
  return x >= reachX && y >= reachY && x + reachX < f32(width) - 1.001 && y + reachY < f32(height) - 1.001;
}

export function cutPatch(patch: i32, disc: i32, image: i32, width: i32, height: i32, x: f32, y: f32): void {
  if (!isInside(x, y, f32(PATCH_REACH + 1), f32(PATCH_REACH + 1), width, height)) return;
  const map = i32x4.splat(image);
  const row = i32x4.splat(4 * width);
  const one = f32x4.splat(1);
  const half = f32x4.splat(0.5);
  let xx = f32x4.splat(0);
  let xy = xx;
  let yy = xx;
  let energy = xx;
  for (let at = 0; at < 4 * PATCH_PIXELS; at += 16) {
    const u = f32x4.add(f32x4.splat(x), v128.load(disc + at));
    const v = f32x4.add(f32x4.splat(y), v128.load(disc + at + 4 * PATCH_PIXELS));
    const values = sampled(map, row, u, v);
    const across = f32x4.sub(sampled(map, row, f32x4.add(u, one), v), sampled(map, row, f32x4.sub(u, one), v));
    const down = f32x4.sub(sampled(map, row, u, f32x4.add(v, one)), sampled(map, row, u, f32x4.sub(v, one)));
    const dx = f32x4.mul(half, across);
    const dy = f32x4.mul(half, down);
    v128.store(patch + at + 4 * Patch.Values, values);
    v128.store(patch + at + 4 * Patch.Across, dx);
    v128.store(patch + at + 4 * Patch.Down, dy);
    xx = multiplyAdd(dx, dx, xx);
    xy = multiplyAdd(dx, dy, xy);
    yy = multiplyAdd(dy, dy, yy);
    energy = multiplyAdd(values, values, energy);
  }
  v128.store(patch + 4 * Patch.Sums, f32x4(total(xx), total(xy), total(yy), total(energy)));
}

export function followPatch(
  patch: i32,
  disc: i32,
  image: i32,
  width: i32,
  height: i32,
  warp: i32,
  fromX: f32,
  fromY: f32,
  toX: f32,
  toY: f32,
): void {
  store<f32>(warp + 4 * Warp.Left, f32.NaN);
  const sums = patch + 4 * Patch.Sums;
  const energy = load<f32>(sums, 12);
  if (energy === 0) return;
  const damping = DAMPING * (load<f32>(sums) + load<f32>(sums, 8));
  const xx = load<f32>(sums) + damping;
  const xy = load<f32>(sums, 4);
  const yy = load<f32>(sums, 8) + damping;
  const ax = toX * load<f32>(warp + 4 * Warp.Xx) * fromX;
  const bx = toX * load<f32>(warp + 4 * Warp.Xy) * fromY;
  const ay = toY * load<f32>(warp + 4 * Warp.Yx) * fromX;
  const by = toY * load<f32>(warp + 4 * Warp.Yy) * fromY;
  const reachX = f32(PATCH_REACH) * (abs(ax) + abs(bx));
  const reachY = f32(PATCH_REACH) * (abs(ay) + abs(by));
  let x: f32 = (load<f32>(warp + 4 * Warp.X) + 0.5) * toX - 0.5;
  let y: f32 = (load<f32>(warp + 4 * Warp.Y) + 0.5) * toY - 0.5;
  let movedX: f32 = 0;
  let movedY: f32 = 0;
  let left = f32x4.splat(0);
  for (let step = 0; step < STEPS; step++) {
    if (!isInside(x, y, reachX, reachY, width, height)) return;
    let gx = f32x4.splat(0);
    let gy = gx;
    left = gx;
    for (let at = 0; at < 4 * PATCH_PIXELS; at += 16) {
      const columns = v128.load(disc + at);
      const rows = v128.load(disc + at + 4 * PATCH_PIXELS);
      const u = multiplyAdd(f32x4.splat(ax), columns, multiplyAdd(f32x4.splat(bx), rows, f32x4.splat(x)));
      const v = multiplyAdd(f32x4.splat(ay), columns, multiplyAdd(f32x4.splat(by), rows, f32x4.splat(y)));
      const seen = sampled(i32x4.splat(image), i32x4.splat(4 * width), u, v);
      const miss = f32x4.sub(v128.load(patch + at + 4 * Patch.Values), seen);
      gx = multiplyAdd(v128.load(patch + at + 4 * Patch.Across), miss, gx);
      gy = multiplyAdd(v128.load(patch + at + 4 * Patch.Down), miss, gy);
      left = multiplyAdd(miss, miss, left);
    }
    const sx = (yy * total(gx) - xy * total(gy)) / (xx * yy - xy * xy);
    const sy = (xx * total(gy) - xy * total(gx)) / (xx * yy - xy * xy);
    x += ax * sx + bx * sy;
    y += ay * sx + by * sy;
    movedX += sx;
    movedY += sy;
    if (sx * sx + sy * sy < SETTLED * SETTLED) break;
  }
  if (!(total(left) < WORST_LEFT * energy && movedX * movedX + movedY * movedY < FURTHEST * FURTHEST)) return;
  store<f32>(warp + 4 * Warp.X, (x + 0.5) / toX - 0.5);
  store<f32>(warp + 4 * Warp.Y, (y + 0.5) / toY - 0.5);
  store<f32>(warp + 4 * Warp.Left, total(left));
}
