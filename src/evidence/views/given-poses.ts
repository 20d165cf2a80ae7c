// Finds how the given poses are meant, by which reading of them fits the matches.
import { median } from "../../core/median.ts";
import type { Camera, Pose } from "../../geometry/camera.ts";
import { FEWEST_MATCHES } from "../../geometry/matching/matches.ts";
import { fitPose } from "../../geometry/pose-fit.ts";
import { projectionOf } from "../../geometry/poses/bundle.ts";
import { type Motion, scaledMotion } from "../../geometry/poses/motion.ts";
import { compose, flipAxes, invertPose } from "../../geometry/projection.ts";
import type { Candidate } from "./partners.ts";

/** In working pixels. Within the first, no other reading is tried. Real poses can miss by up to the second. */
const CLOSE_MISS = 1;
const WIDEST_MISS = 8;

const READINGS: readonly { readonly as?: string; read(pose: Pose): Pose }[] = [
  { read: (pose) => pose },
  { as: "world-to-camera", read: invertPose },
  { as: "having OpenGL's axes (y up, z backward)", read: flipAxes },
  { as: "OpenGL's view matrices (world-to-camera, y up, z backward)", read: (pose) => flipAxes(invertPose(pose)) },
];

export interface GivenPoses {
  /** For each candidate whose pose fits, in the unit of the guessed depth. */
  readonly motions: ReadonlyMap<Candidate, Motion>;
  /** The poses' own units in one of the guessed depth's. */
  readonly unit: number;
  readonly notes: readonly string[];
}

export function readGivenPoses(view: Camera, candidates: readonly Candidate[]): GivenPoses {
  const { pose } = view;
  const posed = candidates.filter(({ camera, matches }) => camera.pose && matches.length >= FEWEST_MATCHES);
  if (!pose || posed.length === 0) return { motions: new Map(), unit: 1, notes: [] };
  const [plain, ...others] = READINGS.map(({ as, read }) => {
    const fits = posed.map((candidate) => {
      const { camera, matches } = candidate;
      const motion = compose(invertPose(read(camera.pose ?? pose)), read(pose));
      return { candidate, motion, ...fitPose(projectionOf(view, { camera, motion }), matches) };
    });
    return { as, fits, miss: fits.reduce((sum, { miss }) => sum + Math.min(miss, 2 * WIDEST_MISS), 0) / fits.length };
  });
  const [rival] = others.sort((a, b) => a.miss - b.miss);
  const { as, fits } = plain.miss > CLOSE_MISS && rival.miss < plain.miss / 2 ? rival : plain;
  const held = fits.filter(({ miss, excess }) => miss <= WIDEST_MISS && excess > 0 && Number.isFinite(excess));
  const unit = median(Float32Array.from(held, ({ excess }) => excess)) || 1;
  const misfits = fits.filter(({ miss }) => !(miss <= WIDEST_MISS));
  return {
    motions: new Map(held.map(({ candidate, motion }) => [candidate, scaledMotion(motion, 1 / unit)])),
    unit,
    notes: [
      ...(as && held.length > 0 ? [`The poses were read as ${as}, since only that fits the photos.`] : []),
      ...misfits.map(
        ({ candidate }) => `The pose of ${candidate.view.name} does not fit the photos, and was not used.`,
      ),
    ],
  };
}
