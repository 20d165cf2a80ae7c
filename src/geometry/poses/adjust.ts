// Bundle adjustment around one view: its partners' motions, the lens, and the depths of its points.
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { Camera } from "../camera.ts";
import { compose, invertPose } from "../projection.ts";
import { UNBENT } from "./bend.ts";
import { type Bundle, Shared, type Tracks } from "./bundle.ts";
import { type Equations, equationsOf, OWN } from "./equations.ts";
import { type Motion, moved, stepOf } from "./motion.ts";

/** How far each thing may stray from what was guessed or given. 0 holds it. */
export interface Slack {
  /** In log depth: of one point, of all together, and of the relief that an inverse map's shift leaves open. */
  readonly depth: number;
  readonly scale?: number;
  readonly shift?: number;
  /** Of the focal length's log. */
  readonly focal?: number;
  /** In pixels: of the lens's centre, and of a partner's bend. */
  readonly centre?: number;
  readonly bend?: number;
  readonly given?: readonly (GivenMotion | undefined)[];
}

export interface GivenMotion {
  readonly motion: Motion;
  /** In radians, and in the motion's own unit. */
  readonly turn: number;
  readonly step: number;
}

/** A sighting whose squared miss is this large counts half. */
const HALVING_MISS = 4;
const LONGEST_DEPTH_STEP = 0.4;
const DAMPING = 1e-6;
const HELD = 1e12;
/** In pixels, from a global shutter's to that of a quick turn. */
const BENDS = [0.02, 0.1, 0.3, 1, 3];
/** Neighbouring tracks err alike, so so many count as one where a bend is to be proved. */
const ALIKE = 4;
/** So many points stand for all in the depths' looseness. */
const PROBES = 120;

/** By Gauss and Newton. `lenience` widens the loss at first, for a poor start. */
export function adjust(start: Bundle, tracks: Tracks, slack: Slack, rounds: number, lenience = 1): Bundle {
  let bundle = start;
  for (let round = 0; round < rounds; round++) {
    const halving = HALVING_MISS * lenience ** Math.max(1 - round / Math.max(rounds - 2, 1), 0);
    const equations = equationsOf(bundle, tracks, ownOf(slack), halving, slack.depth);
    const { precision, misses } = equations;
    const step = solve(equations, priorOf(bundle, slack))?.step;
    bundle = { ...(step ? stepped(bundle, equations, step, ownOf(slack)) : bundle), precision, misses };
  }
  return bundle;
}

/**
 * The `bend` that makes the sightings likeliest, and the `looseness` that is then left: by how much, in log depth, the
 * doubt about the motions moves the points together, apart from their scale and shift.
 */
export function appraise(bundle: Bundle, tracks: Tracks, slack: Slack): { bend: number; looseness: number } {
  const equations = equationsOf(bundle, tracks, OWN.bent, HALVING_MISS, slack.depth);
  const [best] = BENDS.flatMap((bend) => {
    const solved = solve(equations, priorOf(bundle, { ...slack, bend }));
    return solved ? [{ bend, ...solved }] : [];
  }).sort((a, b) => b.evidence - a.evidence);
  return { bend: best?.bend ?? BENDS[0], looseness: (best && loosenessOf(bundle, equations, best.factors)) || 1 };
}

function ownOf({ bend }: Slack): number {
  return bend ? OWN.bent : OWN.unbent;
}

/** For each unknown: how far it lies from where it is held, and how firmly that is. A bend also has its axis. */
type Prior = readonly { readonly off: number; readonly weight: number; readonly axis?: number }[];

function priorOf({ partners, shared }: Bundle, slack: Slack): Prior {
  const hold = (off: number, spread = 0) => ({ off, weight: Math.min(1 / spread ** 2, HELD) });
  return [
    ...[slack.focal, slack.centre, slack.centre, slack.scale, slack.shift].map((spread, j) => hold(shared[j], spread)),
    ...partners.flatMap(({ camera, motion, bend = UNBENT }, k) => {
      const given = slack.given?.[k];
      const offs = given ? stepOf(compose(motion, invertPose(given.motion))) : [0, 0, 0, 0, 0, 0];
      return [
        ...offs.map((off, j) => hold(off, (j < 3 ? given?.turn : given?.step) ?? 1 / Math.sqrt(DAMPING))),
        ...(slack.bend ? bend.map((turn, axis) => ({ ...hold(turn, (slack.bend ?? 0) / camera.fx), axis })) : []),
      ];
    }),
  ];
}

/** A partner's bend is its own less the view's, so all partners share a part of theirs. */
function precisionOf(prior: Prior): Matrix {
  const matrix = Matrix.diag(prior.map(({ weight }) => weight));
  const photos = 1 + prior.filter(({ axis }) => axis === 0).length;
  for (const [j, { axis, weight }] of prior.entries()) {
    if (axis === undefined) continue;
    for (const [l, other] of prior.entries())
      if (other.axis === axis) matrix.set(j, l, matrix.get(j, l) - Math.sqrt(weight * other.weight) / photos);
  }
  return matrix;
}

/** Undefined where the points fix nothing. `evidence` is twice the log of the marginal likelihood, but for a constant. */
function solve({ normal, gradient }: Equations, prior: Prior) {
  if (!normal.every(Number.isFinite)) return undefined;
  const size = gradient.length;
  const [matrix, held] = [new Matrix(size, size), precisionOf(prior)];
  for (let j = 0; j < size; j++) {
    for (let l = 0; l < j; l++) matrix.set(j, l, normal[j * size + l]).set(l, j, normal[j * size + l]);
    matrix.set(j, j, normal[j * size + j] * (1 + DAMPING));
  }
  matrix.add(held);
  const factors = new CholeskyDecomposition(matrix);
  if (!factors.isPositiveDefinite()) return undefined;
  const holds = held.mmul(Matrix.columnVector(prior.map(({ off }) => off))).to1DArray();
  const pulls = holds.map((hold, j) => gradient[j] - hold);
  const step = factors.solve(Matrix.columnVector(pulls)).to1DArray();
  const lower = factors.lowerTriangularMatrix;
  const evidence = prior.reduce(
    (sum, { off, weight }, j) =>
      sum + (pulls[j] * step[j] - holds[j] * off) / ALIKE + Math.log(weight / lower.get(j, j) ** 2),
    0,
  );
  return { step, factors, evidence };
}

function stepped(bundle: Bundle, equations: Equations, step: readonly number[], own: number): Bundle {
  const { couplings, depthNormal, depthGradient } = equations;
  const refitted = (lens: Camera) => ({
    ...lens,
    fx: lens.fx * Math.exp(step[Shared.Focal]),
    fy: lens.fy * Math.exp(step[Shared.Focal]),
    cx: lens.cx + step[Shared.CentreX],
    cy: lens.cy + step[Shared.CentreY],
  });
  return {
    ...bundle,
    camera: refitted(bundle.camera),
    partners: bundle.partners.map(({ camera, motion, bend = UNBENT }, k) => {
      const steps = step.slice(Shared.Count + own * k, Shared.Count + own * (k + 1));
      return {
        camera: refitted(camera),
        motion: moved(motion, steps),
        bend: bend.map((by, j) => by + (steps[6 + j] ?? 0)),
      };
    }),
    depth: bundle.depth.map((value, i) => {
      let left = depthGradient[i];
      for (let j = 0; j < step.length; j++) left -= couplings[i * step.length + j] * step[j];
      return value + Math.min(Math.max(left / depthNormal[i], -LONGEST_DEPTH_STEP), LONGEST_DEPTH_STEP);
    }),
    shared: bundle.shared.map((value, j) => value + step[j]),
  };
}

function loosenessOf({ depth }: Bundle, equations: Equations, factors: CholeskyDecomposition): number {
  const { couplings, depthNormal, precision, gradient } = equations;
  const size = gradient.length;
  const sure = [...depth.keys()].filter((i) => precision[i] > 0).sort((a, b) => precision[b] - precision[a]);
  const probes = sure.slice(0, sure.length >> 1).filter((_, k, { length }) => k % Math.ceil(length / PROBES) === 0);
  if (probes.length < 3) return Number.NaN;
  const moves = new Matrix(
    probes.map((i) => Array.from({ length: size }, (_, j) => couplings[i * size + j] / depthNormal[i])),
  );
  moves.center("column");
  const shift = Matrix.columnVector(probes.map((i) => Math.exp(depth[i]))).center("column");
  shift.div(shift.norm() || 1);
  const left = moves.sub(shift.mmul(shift.transpose().mmul(moves))).transpose();
  return Math.sqrt(factors.solve(left).mul(left).sum() / probes.length);
}
