// Sweeps depths around a guess, and finds for each cell the one at which the partners look most like the view.
import type { Plane } from "../core/depth-map.ts";
import { resizeCamera } from "./camera.ts";
import { bent, UNBENT } from "./poses/bend.ts";
import { projectionOf, type Rig } from "./poses/bundle.ts";
import { dipsInCosts, type Reach, type Seer } from "./sweep/costs.ts";

/** In pixels: how far the partner with the most parallax moves from one depth to the next. */
export const PIXELS_PER_STEP = 0.8;
/** As shares of the inverse depth. With little parallax, whole pixels would take the sweep past infinity. */
const LONGEST = { step: 0.12, reach: 0.8 };
/** In pixels. Nearer to its border, a partner does not hold all of a window. */
const MARGIN = 3;
/** A window is as sure as so many independent pixels. */
const SAMPLES = 5;

export interface Swept {
  /** In log depth on the guess's grid. NaN where no depth matched. */
  readonly depth: Float32Array;
  readonly variance: Float32Array;
  /** In pixels: how far the cell moves in its best partner for a change of 1 in log depth. 0 where none sees it. */
  readonly parallax: Float32Array;
}

/** `view` and `partners` are the photos' detail, and `guess` is in log depth on a coarser grid. */
export function sweepDepths(view: Plane, partners: readonly Plane[], rig: Rig, guess: Plane, reach: Reach): Swept {
  const cells = guess.data.length;
  const nearness = { ...guess, data: guess.data.map((depth) => Math.exp(-depth)) };
  const seers = partners.map((detail, k) => seerOf(view, detail, rig, k, nearness));
  const [steps, parallax] = [
    new Float32Array(cells).fill(Math.min(LONGEST.step, LONGEST.reach / reach.further)),
    new Float32Array(cells),
  ];
  const counts = new Float32Array(cells);
  for (const seer of seers) {
    for (let cell = 0; cell < cells; cell++) {
      if (!seer.sees[cell]) continue;
      counts[cell]++;
      parallax[cell] = Math.max(parallax[cell], seer.parallax[cell]);
      steps[cell] = Math.min(steps[cell], PIXELS_PER_STEP / seer.parallax[cell]);
    }
  }

  const { dips, sharpness } = dipsInCosts(view, seers, { guess, nearness, steps, counts, reach });
  const [depth, variance] = [0, 1].map(() => new Float32Array(cells).fill(Number.NaN));
  for (let cell = 0; cell < cells; cell++) {
    if (sharpness[cell] === 0 || counts[cell] === 0) continue;
    const nearer = 1 + dips[cell] * steps[cell];
    depth[cell] = guess.data[cell] - Math.log(nearer);
    variance[cell] = (steps[cell] / nearer) ** 2 / (SAMPLES * Math.sqrt(counts[cell]) * sharpness[cell]);
  }
  return { depth, variance, parallax };
}

function seerOf(view: Plane, detail: Plane, rig: Rig, k: number, nearness: Plane): Seer {
  const { width, height, data } = nearness;
  const { motion, bend = UNBENT } = rig.partners[k];
  const camera = resizeCamera(rig.partners[k].camera, detail);
  const m = Float32Array.from(projectionOf(resizeCamera(rig.camera, view), { camera, motion }));
  const [across, down, parallax, sees] = [0, 1, 2, 3].map(() => new Float32Array(data.length));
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
      sees[cell] = +(z > 0 && Math.min(at.x, at.y, detail.width - 1 - at.x, detail.height - 1 - at.y) > MARGIN);
    }
  }
  return { detail, m, across, down, parallax, sees };
}
