// The normal equations of a bundle adjustment, in float64. A vector holds a quantity's two coordinates in the partner.
import { BundleJob, LENS_UNKNOWNS, MOST_MOVING, Pair, SIGHTING } from "../bundle-job";
import { entry, told } from "./job";
import { sumOfPair } from "./lanes";

/** As a share of its depth in the view. A point that is nearer to the partner says nothing. */
const NEAREST = 0.05;
const ROW = 16 * (MOST_MOVING + 1);

function numberOf(job: i32, field: Pair, index: i32): f64 {
  return load<f64>(told(job, BundleJob.Pair) + 8 * (field + index));
}

function pairOf(job: i32, field: Pair, index: i32): v128 {
  return v128.load(told(job, BundleJob.Pair) + 8 * (field + index));
}

function times(values: v128, factor: f64): v128 {
  return f64x2.mul(values, f64x2.splat(factor));
}

function add(address: i32, value: f64): void {
  store<f64>(address, load<f64>(address) + value);
}

function addProduct(address: i32, a: v128, b: v128): void {
  v128.store(address, f64x2.add(v128.load(address), f64x2.mul(a, b)));
}

function placeOf(job: i32, moving: i32): i32 {
  return moving < LENS_UNKNOWNS ? moving : told(job, BundleJob.FirstOwn) + moving - LENS_UNKNOWNS;
}

function rowOf(job: i32, row: i32, rx: f64, ry: f64, near: f64): f64 {
  const at = told(job, BundleJob.Pair) + 8 * Pair.Motion + 32 * row;
  return load<f64>(at) * rx + load<f64>(at, 8) * ry + load<f64>(at, 16) + load<f64>(at, 24) * near;
}

/** How the point moves in the partner with one of its four coordinates in the view. */
function paceOf(job: i32, column: i32, ray: v128, zoom: v128): v128 {
  const own = f64x2(numberOf(job, Pair.Motion, column), numberOf(job, Pair.Motion, column + 4));
  return f64x2.mul(zoom, f64x2.sub(own, times(ray, numberOf(job, Pair.Motion, column + 8))));
}

/** Times a symmetric matrix, of which the diagonal and the corner are given. */
function weighed(values: v128, diagonal: v128, corner: f64): v128 {
  return f64x2.add(f64x2.mul(values, diagonal), times(v128.shuffle<f64>(values, values, 1, 0), corner));
}

function addSighting(job: i32, point: i32, seen: i32): void {
  const rx = (entry(job, BundleJob.X, point) - numberOf(job, Pair.ViewLens, 2)) / numberOf(job, Pair.ViewLens, 0);
  const ry = (entry(job, BundleJob.Y, point) - numberOf(job, Pair.ViewLens, 3)) / numberOf(job, Pair.ViewLens, 1);
  const near = f64(entry(job, BundleJob.Nearness, point));
  const z = rowOf(job, 2, rx, ry, near);
  if (!(z > NEAREST)) return;
  const a = rowOf(job, 0, rx, ry, near) / z;
  const b = rowOf(job, 1, rx, ry, near) / z;
  const ray = f64x2(a, b);
  const focal = pairOf(job, Pair.PartnerLens, 0);
  const zoom = times(focal, 1 / z);
  const byX = paceOf(job, 0, ray, zoom);
  const byY = paceOf(job, 1, ray, zoom);
  const byDepth = times(paceOf(job, 3, ray, zoom), -near);

  // Its derivatives: by the focal length's log, the lens's centre, the turn, the step and the bend.
  const terms = told(job, BundleJob.Room);
  v128.store(terms, f64x2.sub(f64x2.mul(focal, ray), f64x2.add(times(byX, rx), times(byY, ry))));
  v128.store(terms, f64x2.sub(f64x2(1, 0), times(byX, 1 / numberOf(job, Pair.ViewLens, 0))), 16);
  v128.store(terms, f64x2.sub(f64x2(0, 1), times(byY, 1 / numberOf(job, Pair.ViewLens, 1))), 32);
  v128.store(terms, f64x2.mul(focal, f64x2(-a * b, -1 - b * b)), 48);
  v128.store(terms, f64x2.mul(focal, f64x2(1 + a * a, a * b)), 64);
  v128.store(terms, f64x2.mul(focal, f64x2(-b, a)), 80);
  v128.store(terms, f64x2.mul(zoom, f64x2(near, 0)), 96);
  v128.store(terms, f64x2.mul(zoom, f64x2(0, near)), 112);
  v128.store(terms, f64x2.mul(zoom, times(ray, -near)), 128);
  const place = f64x2.promote_low_f32x4(v128.load64_zero(seen));
  const late = numberOf(job, Pair.Readout, 0) + sumOfPair(f64x2.mul(place, pairOf(job, Pair.Readout, 1)));
  let miss = f64x2.sub(f64x2.sub(place, f64x2.mul(focal, ray)), pairOf(job, Pair.PartnerLens, 2));
  for (let axis = 0; axis < 3; axis++) {
    const byBend = times(v128.load(terms + 16 * axis, 48), late);
    v128.store(terms + 16 * axis, byBend, 144);
    miss = f64x2.sub(miss, times(byBend, numberOf(job, Pair.Bend, axis)));
  }

  const sureness = f64x2(load<f32>(seen, 8), load<f32>(seen, 16));
  const squared = sumOfPair(f64x2.mul(miss, weighed(miss, sureness, load<f32>(seen, 12))));
  store<f32>(told(job, BundleJob.Misses) + 4 * point, f32(squared));
  const weight = 1 / (1 + squared / numberOf(job, Pair.Halving, 0));
  const diagonal = times(sureness, weight);
  const corner = weight * load<f32>(seen, 12);
  const depthPull = weighed(byDepth, diagonal, corner);
  const precision = entry(job, BundleJob.Precision, point) + sumOfPair(f64x2.mul(depthPull, byDepth));
  store<f32>(told(job, BundleJob.Precision) + 4 * point, f32(precision));
  add(told(job, BundleJob.DepthGradient) + 8 * point, sumOfPair(f64x2.mul(depthPull, miss)));
  const couplings = told(job, BundleJob.Couplings) + 8 * point * told(job, BundleJob.Unknowns);
  for (let j = 0, moving = told(job, BundleJob.Moving); j < moving; j++) {
    const pull = weighed(v128.load(terms + 16 * j), diagonal, corner);
    const sums = terms + 16 * MOST_MOVING + ROW * j;
    add(couplings + 8 * placeOf(job, j), sumOfPair(f64x2.mul(pull, byDepth)));
    addProduct(sums + 16 * MOST_MOVING, pull, miss);
    for (let at = 0; at <= 16 * j; at += 16) addProduct(sums + at, pull, v128.load(terms + at));
  }
}

export function addSightings(job: i32): void {
  for (let point = 0; point < told(job, BundleJob.Points); point++) {
    const seen = told(job, BundleJob.Sightings) + 4 * SIGHTING * point;
    if (load<f32>(seen) > f32.NEGATIVE_INFINITY) addSighting(job, point, seen);
  }
  for (let j = 0; j < told(job, BundleJob.Moving); j++) {
    const sums = told(job, BundleJob.Room) + 16 * MOST_MOVING + ROW * j;
    const row = told(job, BundleJob.Normal) + 8 * placeOf(job, j) * told(job, BundleJob.Unknowns);
    add(told(job, BundleJob.Gradient) + 8 * placeOf(job, j), sumOfPair(v128.load(sums + 16 * MOST_MOVING)));
    for (let l = 0; l <= j; l++) add(row + 8 * placeOf(job, l), sumOfPair(v128.load(sums + 16 * l)));
  }
}

export function takeOutDepths(job: i32): void {
  const bytes = 8 * told(job, BundleJob.Unknowns);
  for (let point = 0; point < told(job, BundleJob.Points); point++) {
    const ties = told(job, BundleJob.Couplings) + point * bytes;
    const variance = 1 / load<f64>(told(job, BundleJob.DepthNormal) + 8 * point);
    const pull = load<f64>(told(job, BundleJob.DepthGradient) + 8 * point);
    for (let j = 0, row = told(job, BundleJob.Normal); j < bytes; j += 8, row += bytes) {
      const share = -load<f64>(ties + j) * variance;
      if (share === 0) continue;
      add(told(job, BundleJob.Gradient) + j, share * pull);
      let at = 0;
      for (; at < j; at += 16) addProduct(row + at, f64x2.splat(share), v128.load(ties + at));
      if (at === j) add(row + at, share * load<f64>(ties + at));
    }
  }
}
