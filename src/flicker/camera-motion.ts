// The camera's motion between two frames of a clip: the flow that it causes, and the motion that a flow shows.
import { inverse, Matrix } from "ml-matrix";
import { type Flow, stillFlow } from "../geometry/flow.ts";
import { type Motion, moved } from "../geometry/poses/motion.ts";
import { depthUnder, type Line, type SmallFrame } from "./small-frame.ts";

export interface RigidFlow extends Flow {
  /** The factor by which the motion changes each cell's depth. */
  readonly factor: Float32Array;
}

export interface FittedMotion {
  readonly motion: Motion;
  /** The first frame's, with the shift that the parallax shows if that was left free. */
  readonly line: Line;
  /** What the flow alone says of the log of that line's contrast: how far it lies from the line's, and how surely. */
  readonly contrast: { readonly offset: number; readonly precision: number };
}

const ROUNDS = 8;
/** Every so many cells each way give a sighting. The flow's windows overlap, so more would add nothing. */
const STRIDE = 5;
/** In cells: the flow's error at a gradient of 1, and where the photo is at its sharpest. */
const FLOW_SPREAD = 0.08;
const LEAST_SPREAD = 0.1;
/** In log depth. A cell may lie this far from its prediction, so that a wrong shape does not bend the motion. */
const DEPTH_SLACK = 0.1;
/** A sighting whose squared miss is this many variances counts half. */
const HALVING_MISS = 3;
/** Neighbouring sightings share their errors, so together they count as so many. */
const INDEPENDENT_SIGHTINGS = 20;
/** Of the contrast's log, about the line that it starts from. */
const CONTRAST_SLACK = 0.4;
/** A point behind the camera is taken for this near, and so lands far outside. */
const NEAREST_FACTOR = 0.05;
const UNKNOWNS = 7;

export function rigidFlow(from: SmallFrame, to: SmallFrame, line: Line, motion: Motion): RigidFlow {
  const m = Float64Array.from(motion);
  const { fx: toFx, fy: toFy, cx: toCx, cy: toCy } = to.camera;
  const { width, height, fx, fy, cx, cy } = from.camera;
  const depth = depthUnder(line, from.filled, from.holds);
  const { dx, dy } = stillFlow(from.camera);
  const factor = new Float32Array(depth.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const u = (x - cx) / fx;
      const v = (y - cy) / fy;
      const near = 1 / depth[i];
      const z = Math.max(m[8] * u + m[9] * v + m[10] + m[11] * near, NEAREST_FACTOR);
      dx[i] = (toFx * (m[0] * u + m[1] * v + m[2] + m[3] * near)) / z + toCx - x;
      dy[i] = (toFy * (m[4] * u + m[5] * v + m[6] + m[7] * near)) / z + toCy - y;
      factor[i] = z;
    }
  }
  return { width, height, dx, dy, factor };
}

/** The line with the same value at the frame's middle, and a slope that is e^change times as steep, short of reaching 0. */
function withContrast(line: Line, { lowest, middle }: SmallFrame["range"], change: number): Line {
  const level = line.gain * middle + line.shift;
  const gain = Math.min(line.gain * Math.exp(change), Math.max((0.98 * level) / (middle - lowest), line.gain));
  return { gain, shift: level - gain * middle };
}

/** Gauss-Newton on the cells that `trust` counts, with Cauchy's loss so that moving things have little say. */
export function fitMotion(
  [from, to]: readonly [SmallFrame, SmallFrame],
  flow: Flow,
  trust: Float32Array,
  start: Pick<FittedMotion, "motion" | "line">,
  freeShift = false,
): FittedMotion {
  const { width, height, fx, fy, cx, cy } = from.camera;
  const { fx: toFx, fy: toFy, cx: toCx, cy: toCy } = to.camera;
  const { structure } = from.levels[from.levels.length - 1];
  const isInverse = from.holds === "inverse";
  let { motion, line } = start;
  let contrast = { offset: 0, precision: 0 };
  const [across, down] = [new Float64Array(UNKNOWNS), new Float64Array(UNKNOWNS)];
  for (let round = 0; round < ROUNDS; round++) {
    const m = Float64Array.from(motion);
    const level = line.gain * from.range.middle + line.shift;
    // The step is solved for in units of the middle depth, so that no unit upsets the equations.
    const unit = isInverse ? 1 / level : level;
    const halving = HALVING_MISS * Math.max(4 ** (3 - round), 1);
    const normal = new Float64Array(UNKNOWNS * UNKNOWNS);
    const pull = new Float64Array(UNKNOWNS);
    let count = 0;
    for (let y = 2; y < height; y += STRIDE) {
      for (let x = 2, i = y * width + 2; x < width; x += STRIDE, i += STRIDE) {
        const value = line.gain * from.filled[i] + line.shift;
        const near = isInverse ? value : 1 / value;
        const u = (x - cx) / fx;
        const v = (y - cy) / fy;
        const z = m[8] * u + m[9] * v + m[10] + m[11] * near;
        if (!(trust[i] > 0 && z > NEAREST_FACTOR) || Number.isNaN(from.values[i])) continue;
        const a = (m[0] * u + m[1] * v + m[2] + m[3] * near) / z;
        const b = (m[4] * u + m[5] * v + m[6] + m[7] * near) / z;
        const missX = x + flow.dx[i] - toFx * a - toCx;
        const missY = y + flow.dy[i] - toFy * b - toCy;
        // How the landing moves with the log of the cell's nearness.
        const ex = (toFx * (m[3] - a * m[11]) * near) / z;
        const ey = (toFy * (m[7] - b * m[11]) * near) / z;

        const sxx = structure[3 * i] + 1e-4;
        const sxy = structure[3 * i + 1];
        const syy = structure[3 * i + 2] + 1e-4;
        const noise = FLOW_SPREAD ** 2 / (sxx * syy - sxy * sxy);
        const cxx = noise * syy + LEAST_SPREAD ** 2 + DEPTH_SLACK ** 2 * ex * ex;
        const cxy = -noise * sxy + DEPTH_SLACK ** 2 * ex * ey;
        const cyy = noise * sxx + LEAST_SPREAD ** 2 + DEPTH_SLACK ** 2 * ey * ey;
        const determinant = cxx * cyy - cxy * cxy;
        const squared = (cyy * missX * missX - 2 * cxy * missX * missY + cxx * missY * missY) / determinant;
        const share = trust[i] / (1 + squared / halving);
        const weight = share / determinant;
        count += share;

        const step = (near * unit) / z;
        const steeper = freeShift ? ((isInverse ? 1 : -1) * (value - level)) / value : 0;
        across[0] = -toFx * a * b;
        across[1] = toFx * (1 + a * a);
        across[2] = -toFx * b;
        across[3] = toFx * step;
        across[5] = -toFx * a * step;
        across[6] = ex * steeper;
        down[0] = -toFy * (1 + b * b);
        down[1] = toFy * a * b;
        down[2] = toFy * a;
        down[4] = toFy * step;
        down[5] = -toFy * b * step;
        down[6] = ey * steeper;
        for (let row = 0; row < UNKNOWNS; row++) {
          const wx = weight * (cyy * across[row] - cxy * down[row]);
          const wy = weight * (cxx * down[row] - cxy * across[row]);
          pull[row] += wx * missX + wy * missY;
          for (let k = 0; k < UNKNOWNS; k++) normal[row * UNKNOWNS + k] += wx * across[k] + wy * down[k];
        }
      }
    }
    const discount = Math.min(INDEPENDENT_SIGHTINGS / count, 1);
    const strayed = Math.log(line.gain / start.line.gain);
    const held = CONTRAST_SLACK ** -2;
    const system = Matrix.from1DArray(UNKNOWNS, UNKNOWNS, normal).mul(discount);
    const covariance = inverse(system.add(Matrix.diag([1, 1, 1, 10, 10, 10, held])));
    const sides = Array.from(pull, (sum, row) => discount * sum - (row === UNKNOWNS - 1 ? held * strayed : 0));
    const change = covariance.mmul(Matrix.columnVector(sides)).to1DArray();
    motion = moved(motion, [...change.slice(0, 3), ...change.slice(3, 6).map((step) => step * unit)]);
    if (!freeShift) continue;
    line = withContrast(line, from.range, Math.min(Math.max(change[6], -0.3), 0.3));
    const precision = Math.max(1 / covariance.get(6, 6) - held, 1e-6);
    contrast = { offset: (Math.log(line.gain / start.line.gain) * held) / precision, precision };
  }
  return { motion, line, contrast };
}
