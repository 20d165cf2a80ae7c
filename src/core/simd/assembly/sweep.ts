// The depth sweep's costs, four depths at a time.
import { BEST_COST, SweepJob, WORST_MATCH } from "../sweep-job";
import { sampled } from "./bilinear";
import { meanOfWindows } from "./cell-filters";
import { entry, told } from "./job";
import { log, multiplyAdd } from "./maths";

/** A blank wall matches at any depth. The best depth must beat the typical one, and any other dip, by these factors. */
const OVER_TYPICAL: f32 = 1.6;
const OVER_RIVAL: f32 = 1.2;
/** In steps: nearer depths belong to the same dip. */
const DIP = 2;

/** Adds a pixel's squared differences along its path in the partner. Over a few pixels that is a line. */
function addPath(job: i32, sums: i32, value: f32, u: f32, v: f32, du: f32, dv: f32): void {
  const row = i32x4.splat(4 * told(job, SweepJob.PartnerWidth));
  const partner = i32x4.splat(told(job, SweepJob.Partner));
  const last = f32x4.splat(f32(told(job, SweepJob.Last)));
  const right = f32x4.splat(f32(told(job, SweepJob.PartnerWidth)) - 1.001);
  const bottom = f32x4.splat(f32(told(job, SweepJob.PartnerHeight)) - 1.001);
  // Out of sight a pixel is as unlike as any other of its contrast would be.
  const unseen = f32x4.splat(2 * value * value);
  let depths = f32x4(0, 1, 2, 3);
  for (let at = sums, end = sums + 16 * told(job, SweepJob.Quads); at < end; at += 16) {
    const taken = f32x4.pmin(depths, last);
    const x = multiplyAdd(taken, f32x4.splat(du), f32x4.splat(u));
    const y = multiplyAdd(taken, f32x4.splat(dv), f32x4.splat(v));
    const inside = v128.and(
      f32x4.ge(f32x4.pmin(x, y), f32x4.splat(0)),
      v128.and(f32x4.lt(x, right), f32x4.lt(y, bottom)),
    );
    const miss = f32x4.sub(f32x4.splat(value), sampled(partner, row, v128.and(x, inside), v128.and(y, inside)));
    v128.store(at, f32x4.add(v128.bitselect(f32x4.mul(miss, miss), unseen, inside), v128.load(at)));
    depths = f32x4.add(depths, f32x4.splat(4));
  }
}

function rowOf(m: i32, x: i32, y: i32, nearness: f32): f32 {
  return load<f32>(m) * f32(x) + load<f32>(m, 4) * f32(y) + load<f32>(m, 8) + load<f32>(m, 12) * nearness;
}

function addPixel(job: i32, x: i32, y: i32, cell: i32): void {
  const pixel = y * told(job, SweepJob.Width) + x;
  const m = told(job, SweepJob.Projection);
  const nearness = entry(job, SweepJob.Nearness, pixel);
  const shrink: f32 = 1 / rowOf(m + 32, x, y, nearness);
  const middleU = rowOf(m, x, y, nearness) * shrink;
  const middleV = rowOf(m + 16, x, y, nearness) * shrink;
  const pace = nearness * shrink * entry(job, SweepJob.Steps, cell);
  const du = (load<f32>(m, 12) - middleU * load<f32>(m, 44)) * pace;
  const dv = (load<f32>(m, 28) - middleV * load<f32>(m, 44)) * pace;
  const further = f32(told(job, SweepJob.Guess));
  const u = middleU + entry(job, SweepJob.Across, cell) - further * du;
  const v = middleV + entry(job, SweepJob.Down, cell) - further * dv;
  store<f32>(told(job, SweepJob.Pixels) + 4 * cell, entry(job, SweepJob.Pixels, cell) + 1);
  const sums = told(job, SweepJob.Sums) + 16 * told(job, SweepJob.Quads) * cell;
  addPath(job, sums, entry(job, SweepJob.View, pixel), u, v, du, dv);
}

export function addPartner(job: i32): void {
  const width = told(job, SweepJob.Width);
  const height = told(job, SweepJob.Height);
  const columns = told(job, SweepJob.Columns);
  const rows = told(job, SweepJob.Rows);
  for (let y = 0; y < height; y++) {
    const first = (((2 * y + 1) * rows) / (2 * height)) * columns;
    for (let x = 0; x < width; x++) {
      const cell = first + ((2 * x + 1) * columns) / (2 * width);
      if (entry(job, SweepJob.Sees, cell) > 0) addPixel(job, x, y, cell);
    }
  }

  const size = 16 * told(job, SweepJob.Quads);
  const sums = told(job, SweepJob.Sums);
  for (let cell = 0; cell < columns * rows; cell++) {
    const pixels = entry(job, SweepJob.Pixels, cell);
    // A cell with no pixel in sight matches at no depth, so that it lends its neighbours no false certainty.
    const share = f32x4.splat(pixels > 0 ? 1 / pixels : 0);
    const blind = f32x4.splat(pixels > 0 ? 0 : f32(WORST_MATCH));
    for (let at = sums + cell * size, end = at + size; at < end; at += 16)
      v128.store(at, multiplyAdd(v128.load(at), share, blind));
  }
  const means = told(job, SweepJob.Means);
  meanOfWindows(sums, means, told(job, SweepJob.Line), columns, rows, size / 4);

  // A product, since a partner that cannot see a surface misses alike at every depth, and then changes nothing.
  const costs = told(job, SweepJob.Costs);
  for (let cell = 0; cell < columns * rows; cell++) {
    if (entry(job, SweepJob.Sees, cell) === 0) continue;
    for (let at = cell * size, end = at + size; at < end; at += 16) {
      const own = f32x4.add(v128.load(means + at), f32x4.splat(f32(BEST_COST)));
      v128.store(costs + at, f32x4.mul(v128.load(costs + at), own));
    }
  }
}

export function averageLogs(job: i32): void {
  const size = 16 * told(job, SweepJob.Quads);
  for (let cell = 0, cells = told(job, SweepJob.Columns) * told(job, SweepJob.Rows); cell < cells; cell++) {
    const share = f32x4.splat(1 / max<f32>(entry(job, SweepJob.Seers, cell), 1));
    let at = told(job, SweepJob.Costs) + cell * size;
    const end = at + size;
    do {
      v128.store(at, f32x4.mul(share, log(v128.load(at))));
      at += 16;
    } while (at < end);
  }
}

export function findDips(job: i32): void {
  const last = told(job, SweepJob.Last);
  const worst = Mathf.log(f32(WORST_MATCH));
  const overTypical = Mathf.log(OVER_TYPICAL);
  const overRival = Mathf.log(OVER_RIVAL);
  for (let cell = 0, cells = told(job, SweepJob.Columns) * told(job, SweepJob.Rows); cell < cells; cell++) {
    const costs = told(job, SweepJob.Costs) + 16 * told(job, SweepJob.Quads) * cell;
    let best = 0;
    let least = load<f32>(costs);
    let sum = least;
    for (let step = 1; step <= last; step++) {
      const cost = load<f32>(costs + 4 * step);
      sum += cost;
      best = select<i32>(step, best, cost < least);
      least = select<f32>(cost, least, cost < least);
    }
    if (best === 0 || best === last || least > worst || sum / f32(last + 1) < least + overTypical) continue;
    let rivals = 0;
    for (let step = 0; step <= last; step++)
      rivals += i32(abs(step - best) > DIP) & i32(load<f32>(costs + 4 * step) < least + overRival);
    if (rivals > 0) continue;
    const before = Mathf.expm1(load<f32>(costs + 4 * best - 4) - least);
    const after = Mathf.expm1(load<f32>(costs + 4 * best + 4) - least);
    const dip = f32(best - told(job, SweepJob.Guess)) + (before - after) / (2 * (before + after));
    store<f32>(told(job, SweepJob.Dips) + 4 * cell, dip);
    store<f32>(told(job, SweepJob.Sharpness) + 4 * cell, before + after);
  }
}
