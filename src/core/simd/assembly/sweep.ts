// The depth sweep's costs, four depths at a time.
import { BEST_COST, SweepJob, WORST_MATCH } from "../sweep-job";
import { meanOfWindows } from "./cell-filters";
import { log, multiplyAdd } from "./maths";

function told(job: i32, field: SweepJob): i32 {
  return load<i32>(job + 4 * field);
}

function entry(job: i32, field: SweepJob, index: i32): f32 {
  return load<f32>(told(job, field) + 4 * index);
}

/** Between the pixels at four addresses and those to their right. */
function mixAcross(addresses: v128, fractions: v128): v128 {
  const first = v128.load64_lane(
    i32x4.extract_lane(addresses, 1),
    v128.load64_zero(i32x4.extract_lane(addresses, 0)),
    1,
  );
  const second = v128.load64_lane(
    i32x4.extract_lane(addresses, 3),
    v128.load64_zero(i32x4.extract_lane(addresses, 2)),
    1,
  );
  const left = v128.shuffle<f32>(first, second, 0, 2, 4, 6);
  return multiplyAdd(fractions, f32x4.sub(v128.shuffle<f32>(first, second, 1, 3, 5, 7), left), left);
}

/** Adds a pixel's squared differences along its path in the partner. Over a few pixels that is a line. */
function addPath(job: i32, sums: i32, value: f32, u: f32, v: f32, du: f32, dv: f32): void {
  const row = i32x4.splat(4 * told(job, SweepJob.PartnerWidth));
  const partner = i32x4.splat(told(job, SweepJob.Partner));
  const last = f32x4.splat(2 * f32(told(job, SweepJob.Reach)));
  let depths = f32x4(0, 1, 2, 3);
  for (let at = sums, end = sums + 16 * told(job, SweepJob.Quads); at < end; at += 16) {
    const taken = f32x4.pmin(depths, last);
    const x = multiplyAdd(taken, f32x4.splat(du), f32x4.splat(u));
    const y = multiplyAdd(taken, f32x4.splat(dv), f32x4.splat(v));
    const left = f32x4.trunc(x);
    const top = f32x4.trunc(y);
    const corners = i32x4.add(
      i32x4.mul(i32x4.trunc_sat_f32x4_s(top), row),
      i32x4.shl(i32x4.trunc_sat_f32x4_s(left), 2),
    );
    const upper = mixAcross(i32x4.add(partner, corners), f32x4.sub(x, left));
    const lower = mixAcross(i32x4.add(i32x4.add(partner, row), corners), f32x4.sub(x, left));
    const miss = f32x4.sub(f32x4.splat(value), multiplyAdd(f32x4.sub(y, top), f32x4.sub(lower, upper), upper));
    v128.store(at, multiplyAdd(miss, miss, v128.load(at)));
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
  const reach = f32(told(job, SweepJob.Reach));
  const u = middleU + entry(job, SweepJob.Across, cell) - reach * du;
  const v = middleV + entry(job, SweepJob.Down, cell) - reach * dv;
  const lastU = u + 2 * reach * du;
  const lastV = v + 2 * reach * dv;
  const right = f32(told(job, SweepJob.PartnerWidth)) - 1.001;
  const bottom = f32(told(job, SweepJob.PartnerHeight)) - 1.001;
  if (!(u >= 0 && v >= 0 && lastU >= 0 && lastV >= 0 && u < right && lastU < right && v < bottom && lastV < bottom))
    return;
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
