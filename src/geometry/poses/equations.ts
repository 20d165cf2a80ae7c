// The normal equations of a bundle's sightings, with the points' depths taken out by Schur's complement.
import { readoutAt, UNBENT } from "./bend.ts";
import { type Bundle, SIGHTING, type Tracks } from "./bundle.ts";

/** The unknowns start with the bundle's shared ones. Each partner's turn, step and bend follow. */
export const SHARED = 3;
export const OWN = { unbent: 6, bent: 9 };

/** A point this far from its guess, in log depth, is pulled toward it half as hard. */
const OTHER_SURFACE = 0.1;
/** Of the guess's typical inverse depth. A shift puts nothing further than this. */
const FURTHEST = 0.1;

export interface Equations {
  /** Its lower half. */
  readonly normal: Float64Array;
  readonly gradient: Float64Array;
  /** For each point: a row of how its depth is tied to the unknowns, and its own equation. */
  readonly couplings: Float64Array;
  readonly depthNormal: Float64Array;
  readonly depthGradient: Float64Array;
  readonly precision: Float32Array;
  readonly misses: readonly Float32Array[];
}

/** A sighting whose squared miss is `halving` counts half (Cauchy's loss). Each depth may stray by `slack` from its guess. */
export function equationsOf(bundle: Bundle, tracks: Tracks, own: number, halving: number, slack: number): Equations {
  const count = bundle.depth.length;
  const size = SHARED + own * bundle.partners.length;
  const equations = {
    normal: new Float64Array(size * size),
    gradient: new Float64Array(size),
    couplings: new Float64Array(count * size),
    depthNormal: new Float64Array(count),
    depthGradient: new Float64Array(count),
    precision: new Float32Array(count),
    misses: bundle.partners.map(() => new Float32Array(count).fill(Number.NaN)),
  };
  const nearness = bundle.depth.map((depth) => Math.exp(-depth));
  for (let k = 0; k < bundle.partners.length; k++) addSightings(equations, bundle, tracks, nearness, k, own, halving);
  addGuesses(equations, bundle, tracks.guess, slack);
  takeOutDepths(equations);
  return equations;
}

function addSightings(
  { normal, gradient, couplings, depthGradient, precision, misses }: Equations,
  { camera, partners }: Bundle,
  tracks: Tracks,
  nearness: Float32Array,
  k: number,
  own: number,
  halving: number,
): void {
  const { camera: other, motion } = partners[k];
  const [m, bend] = [Float64Array.from(motion), Float64Array.from(partners[k].bend ?? UNBENT)];
  const { fx, fy, cx, cy } = other;
  const [size, sightings] = [gradient.length, tracks.sightings[k]];
  // The derivatives of a sighting's two coordinates: by the focal length, the turn, the step and the bend.
  const [du, dv] = [new Float64Array(1 + OWN.bent), new Float64Array(1 + OWN.bent)];
  const places = Int32Array.from({ length: 1 + own }, (_, j) => j && SHARED + own * k + j - 1);
  for (let i = 0, at = 0; i < nearness.length; i++, at += SIGHTING) {
    if (Number.isNaN(sightings[at])) continue;
    const rx = (tracks.x[i] - camera.cx) / camera.fx;
    const ry = (tracks.y[i] - camera.cy) / camera.fy;
    const near = nearness[i];
    const pz = m[8] * rx + m[9] * ry + m[10] + m[11] * near;
    if (!(pz > 0.05)) continue;
    const a = (m[0] * rx + m[1] * ry + m[2] + m[3] * near) / pz;
    const b = (m[4] * rx + m[5] * ry + m[6] + m[7] * near) / pz;
    const fu = fx / pz;
    const fv = fy / pz;
    const tilt = m[8] * rx + m[9] * ry;
    du[0] = fx * a - fu * (m[0] * rx + m[1] * ry - a * tilt);
    dv[0] = fy * b - fv * (m[4] * rx + m[5] * ry - b * tilt);
    du[1] = -fx * a * b;
    dv[1] = -fy * (1 + b * b);
    du[2] = fx * (1 + a * a);
    dv[2] = fy * a * b;
    du[3] = -fx * b;
    dv[3] = fy * a;
    du[4] = fu * near;
    dv[5] = fv * near;
    du[6] = -fu * a * near;
    dv[6] = -fv * b * near;
    const late = readoutAt(other, sightings[at], sightings[at + 1]);
    let missU = sightings[at] - fx * a - cx;
    let missV = sightings[at + 1] - fy * b - cy;
    for (let j = 0; j < 3; j++) {
      du[7 + j] = late * du[1 + j];
      dv[7 + j] = late * dv[1 + j];
      missU -= du[7 + j] * bend[j];
      missV -= dv[7 + j] * bend[j];
    }
    const miss =
      sightings[at + 2] * missU * missU + 2 * sightings[at + 3] * missU * missV + sightings[at + 4] * missV * missV;
    misses[k][i] = miss;
    const weight = 1 / (1 + miss / halving);
    const uu = weight * sightings[at + 2];
    const uv = weight * sightings[at + 3];
    const vv = weight * sightings[at + 4];
    const zu = -fu * near * (m[3] - a * m[11]);
    const zv = -fv * near * (m[7] - b * m[11]);
    precision[i] += uu * zu * zu + 2 * uv * zu * zv + vv * zv * zv;
    depthGradient[i] += (uu * zu + uv * zv) * missU + (uv * zu + vv * zv) * missV;
    for (let j = 0; j <= own; j++) {
      const wu = uu * du[j] + uv * dv[j];
      const wv = uv * du[j] + vv * dv[j];
      const row = places[j] * size;
      gradient[places[j]] += wu * missU + wv * missV;
      couplings[i * size + places[j]] += wu * zu + wv * zv;
      for (let l = 0; l <= j; l++) normal[row + places[l]] += wu * du[l] + wv * dv[l];
    }
  }
}

function addGuesses(equations: Equations, { depth, shared }: Bundle, guess: Float32Array, slack: number): void {
  const { normal, gradient, couplings, depthNormal, depthGradient, precision } = equations;
  const size = gradient.length;
  const middle = guess.reduce((sum, own) => sum + own, 0) / guess.length;
  const relief = Math.exp(shared[2]);
  for (let i = 0; i < guess.length; i++) {
    const near = Math.max(1 + relief * Math.expm1(middle - guess[i]), FURTHEST);
    const byRelief = near > FURTHEST ? 1 / near - 1 : 0;
    const miss = middle - Math.log(near) + shared[1] - depth[i];
    // A spot on an edge may lie on the other surface than was guessed.
    const pull = 1 / (slack ** 2 * (1 + (miss / OTHER_SURFACE) ** 2));
    depthNormal[i] = precision[i] + pull;
    depthGradient[i] += pull * miss;
    couplings[i * size + 1] = -pull;
    couplings[i * size + 2] = -pull * byRelief;
    gradient[1] -= pull * miss;
    gradient[2] -= pull * miss * byRelief;
    normal[size + 1] += pull;
    normal[2 * size + 1] += pull * byRelief;
    normal[2 * size + 2] += pull * byRelief * byRelief;
  }
}

/** Four points at a time, since most of the time goes to reading and writing the sums. */
function takeOutDepths({ normal, gradient, couplings, depthNormal, depthGradient }: Equations): void {
  const [size, count] = [gradient.length, depthNormal.length];
  const [ties, shares] = [new Float64Array(4 * size), new Float64Array(4 * size)];
  for (let first = 0; first < count; first += 4) {
    if (first + 4 > count) shares.fill(0);
    for (let i = first; i < Math.min(first + 4, count); i++) {
      const variance = 1 / depthNormal[i];
      for (let j = 0, at = i - first; j < size; j++, at += 4) {
        ties[at] = couplings[i * size + j];
        shares[at] = ties[at] * variance;
        gradient[j] -= shares[at] * depthGradient[i];
      }
    }
    for (let j = 0; j < size; j++) {
      const a = shares[4 * j];
      const b = shares[4 * j + 1];
      const c = shares[4 * j + 2];
      const d = shares[4 * j + 3];
      if (a === 0 && b === 0 && c === 0 && d === 0) continue;
      for (let at = 0, to = j * size; at <= 4 * j; at += 4, to++)
        normal[to] -= a * ties[at] + b * ties[at + 1] + c * ties[at + 2] + d * ties[at + 3];
    }
  }
}
