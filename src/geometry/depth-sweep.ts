// Sweeps depths around a guess, and finds for each cell the one at which the partners look most like the view.
import type { Plane } from "../core/depth-map.ts";
import { resizeBilinear } from "../core/resample.ts";
import { resizeCamera } from "./camera.ts";
import { sample } from "./detail.ts";
import { bent, UNBENT } from "./poses/bend.ts";
import { projectionOf, type Rig } from "./poses/bundle.ts";
import { meanAlongSurfaces, windowMean } from "./sweep/cell-filters.ts";

/** In pixels: how far the partner with the most parallax moves from one depth to the next. */
export const PIXELS_PER_STEP = 0.8;
/** As shares of the inverse depth. With little parallax, whole pixels would take the sweep past infinity. */
const LONGEST = { step: 0.12, reach: 0.8 };
/** Of the mean squared difference of two photos' detail: what noise leaves of a perfect match, and what is no match. */
const BEST_COST = 0.02;
const WORST_MATCH = 0.55;
/** A blank wall matches at any depth. The best depth must beat the typical one, and any other dip, by these factors. */
const CLEAR = { typical: 1.6, rival: 1.2 };
/** A window is as sure as so many independent pixels. */
const SAMPLES = 5;

export interface Swept {
  /** In log depth on the guess's grid. NaN where no depth matched. */
  readonly depth: Float32Array;
  readonly variance: Float32Array;
  /** In pixels: how far the cell moves in its best partner for a change of 1 in log depth. 0 where none sees it. */
  readonly parallax: Float32Array;
}

interface Seer {
  readonly detail: Plane;
  /** Takes (x, y, 1, 1/z) in the view to homogeneous pixels of the detail. */
  readonly m: Float64Array;
  /** For each cell: how far the bend moves it across and down, its parallax, and whether all its depths are in sight. */
  readonly across: Float32Array;
  readonly down: Float32Array;
  readonly parallax: Float32Array;
  readonly sees: Uint8Array;
}

/** `view` and `partners` are the photos' detail, and `guess` is in log depth on a coarser grid. It goes `reach` steps each way. */
export function sweepDepths(view: Plane, partners: readonly Plane[], rig: Rig, guess: Plane, reach: number): Swept {
  const [cells, depths] = [guess.data.length, 2 * reach + 1];
  const nearness = { ...guess, data: guess.data.map((depth) => Math.exp(-depth)) };
  const seers = partners.map((detail, k) => seerOf(view, detail, rig, k, nearness, reach));
  const [steps, parallax] = [
    new Float32Array(cells).fill(Math.min(LONGEST.step, LONGEST.reach / reach)),
    new Float32Array(cells),
  ];
  const fine = resizeBilinear(nearness, view).data;
  for (const seer of seers) {
    for (let cell = 0; cell < cells; cell++) {
      if (!seer.sees[cell]) continue;
      parallax[cell] = Math.max(parallax[cell], seer.parallax[cell]);
      steps[cell] = Math.min(steps[cell], PIXELS_PER_STEP / seer.parallax[cell]);
    }
  }

  // A product, since a partner that cannot see a surface misses alike at every depth, and then changes nothing.
  let costs: Float32Array = new Float32Array(cells * depths).fill(1);
  const counts = new Uint8Array(cells);
  for (const seer of seers) {
    const own = windowMean(costsOf(seer, view, fine, guess, steps, reach), guess);
    for (let cell = 0; cell < cells; cell++) {
      if (!seer.sees[cell]) continue;
      counts[cell]++;
      for (let at = cell * depths; at < (cell + 1) * depths; at++) costs[at] *= own[at] + BEST_COST;
    }
  }
  for (let cell = 0, at = 0; cell < cells; cell++) {
    const share = 1 / Math.max(counts[cell], 1);
    for (const end = at + depths; at < end; at++) costs[at] = share * Math.log(costs[at]);
  }
  costs = meanAlongSurfaces(meanAlongSurfaces(costs, guess), guess);

  const [depth, variance] = [0, 1].map(() => new Float32Array(cells).fill(Number.NaN));
  const [worst, typical, clear] = [WORST_MATCH, CLEAR.typical, CLEAR.rival].map(Math.log);
  for (let cell = 0, at = 0; cell < cells; cell++, at += depths) {
    let best = 0;
    for (let d = 1; d < depths; d++) if (costs[at + d] < costs[at + best]) best = d;
    const least = costs[at + best];
    if (counts[cell] === 0 || best === 0 || best === depths - 1 || least > worst) continue;
    let sum = 0;
    let rival = Number.POSITIVE_INFINITY;
    for (let d = 0; d < depths; d++) {
      sum += costs[at + d];
      if (Math.abs(d - best) > 2) rival = Math.min(rival, costs[at + d]);
    }
    if (sum / depths < least + typical || rival < least + clear) continue;
    const before = Math.expm1(costs[at + best - 1] - least);
    const after = Math.expm1(costs[at + best + 1] - least);
    const nearer = 1 + (best - reach + (before - after) / (2 * (before + after))) * steps[cell];
    depth[cell] = guess.data[cell] - Math.log(nearer);
    variance[cell] = (steps[cell] / nearer) ** 2 / (SAMPLES * Math.sqrt(counts[cell]) * (before + after));
  }
  return { depth, variance, parallax };
}

function seerOf(view: Plane, detail: Plane, rig: Rig, k: number, nearness: Plane, reach: number): Seer {
  const { width, height, data } = nearness;
  const { motion, bend = UNBENT } = rig.partners[k];
  const camera = resizeCamera(rig.partners[k].camera, detail);
  const m = Float64Array.from(projectionOf(resizeCamera(rig.camera, view), { camera, motion }));
  const [across, down, parallax] = [0, 1, 2].map(() => new Float32Array(data.length));
  const sees = new Uint8Array(data.length);
  const margin = PIXELS_PER_STEP * reach + 1;
  for (let row = 0, cell = 0; row < height; row++) {
    const y = ((row + 0.5) * view.height) / height - 0.5;
    for (let column = 0; column < width; column++, cell++) {
      const x = ((column + 0.5) * view.width) / width - 0.5;
      const z = m[8] * x + m[9] * y + m[10] + m[11] * data[cell];
      const u = (m[0] * x + m[1] * y + m[2] + m[3] * data[cell]) / z;
      const v = (m[4] * x + m[5] * y + m[6] + m[7] * data[cell]) / z;
      const at = bent(camera, bend, { x: u, y: v });
      across[cell] = at.x - u;
      down[cell] = at.y - v;
      parallax[cell] = (Math.sqrt((m[3] - u * m[11]) ** 2 + (m[7] - v * m[11]) ** 2) * data[cell]) / z;
      sees[cell] = +(z > 0 && Math.min(at.x, at.y, detail.width - 1 - at.x, detail.height - 1 - at.y) > margin);
    }
  }
  return { detail, m, across, down, parallax, sees };
}

/** Each cell's mean squared difference at each depth, from far to near. Over a few pixels the path is a line. */
function costsOf(seer: Seer, view: Plane, nearness: Float32Array, grid: Plane, steps: Float32Array, reach: number) {
  const { m, across, down, sees, detail } = seer;
  const { width, data } = detail;
  const depths = 2 * reach + 1;
  const costs = new Float32Array(steps.length * depths);
  const counts = new Uint8Array(steps.length);
  const [right, bottom] = [width - 1.001, detail.height - 1.001];
  const columns = Int32Array.from({ length: view.width }, (_, x) => ((x + 0.5) * grid.width) / view.width);
  for (let y = 0, i = 0; y < view.height; y++) {
    const row = Math.floor(((y + 0.5) * grid.height) / view.height) * grid.width;
    for (let x = 0; x < view.width; x++, i++) {
      const cell = row + columns[x];
      if (!sees[cell]) continue;
      const shrink = 1 / (m[8] * x + m[9] * y + m[10] + m[11] * nearness[i]);
      let u = (m[0] * x + m[1] * y + m[2] + m[3] * nearness[i]) * shrink;
      let v = (m[4] * x + m[5] * y + m[6] + m[7] * nearness[i]) * shrink;
      const du = (m[3] - u * m[11]) * nearness[i] * shrink * steps[cell];
      const dv = (m[7] - v * m[11]) * nearness[i] * shrink * steps[cell];
      u += across[cell] - reach * du;
      v += down[cell] - reach * dv;
      const [lastU, lastV] = [u + 2 * reach * du, v + 2 * reach * dv];
      if (!(Math.min(u, v, lastU, lastV) >= 0 && Math.max(u, lastU) < right && Math.max(v, lastV) < bottom)) continue;
      counts[cell]++;
      const value = view.data[i];
      for (let at = cell * depths, end = at + depths; at < end; at++, u += du, v += dv) {
        const miss = value - sample(data, width, u, v);
        costs[at] += miss * miss;
      }
    }
  }
  for (let cell = 0, at = 0; cell < counts.length; cell++) {
    // A cell with no pixel in sight matches at no depth, so that it lends its neighbours no false certainty.
    for (const end = at + depths; at < end; at++) costs[at] = counts[cell] ? costs[at] / counts[cell] : WORST_MATCH;
  }
  return costs;
}
