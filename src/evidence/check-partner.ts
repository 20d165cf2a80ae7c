// Whether another photo shows the same scene, and whether its pose fits what the two photos show.
import type { DepthMap, Size } from "../core/depth-map.ts";
import { type Pose, resizeCamera } from "../geometry/camera.ts";
import { FEWEST_MATCHES, findMatches, type Match, workingImage } from "../geometry/matching/matches.ts";
import { fitPose, type MatchAtDepth, type PoseFit } from "../geometry/pose-fit.ts";
import {
  baselineBetween,
  flipAxes,
  invertPose,
  isPosed,
  type PosedCamera,
  projectionInto,
} from "../geometry/projection.ts";
import type { View } from "./view.ts";

export type PartnerProblem = "unrelated" | "world-to-camera" | "opengl-axes" | "unit" | "no-baseline" | "wrong-pose";

interface Fault {
  readonly problem: PartnerProblem;
  readonly reason: string;
}

export type PartnerCheck = { readonly usable: true; readonly posed: boolean } | ({ readonly usable: false } & Fault);

// Distances are in pixels of the working image. docs/guides/views.md has the rates that these limits give.
const LEAST_PARALLAX = 1.5;
/** Within this, a pose fits and no other reading of it is tried. */
const EXACT_MISS = 0.5;
/** Within this, another reading must also suit the guessed depths far better. */
const CLOSE_MISS = 1.5;
/** Real poses can miss by several pixels, as when the camera's clock and the tracker's differ. */
const WIDEST_MISS = 10;
/** A guess at the depth from one photo can be off by up to this factor. */
const WIDEST_EXCESS = 3;

const UNITS = [
  { name: "millimetres", perMetre: 1000 },
  { name: "centimetres", perMetre: 100 },
];

const MISREADINGS: readonly (Fault & { repair(pose: Pose): Pose })[] = [
  {
    problem: "world-to-camera",
    reason: "the poses look world-to-camera, and need inverting. In a stereo pair, left and right may be swapped.",
    repair: invertPose,
  },
  {
    problem: "opengl-axes",
    reason: "the poses seem to use OpenGL's axes (y up, z backward). Negate their second and third columns.",
    repair: flipAxes,
  },
  {
    problem: "world-to-camera",
    reason: "the poses look like OpenGL view matrices. Invert them, then negate their second and third columns.",
    repair: (pose) => flipAxes(invertPose(pose)),
  },
];

/**
 * Whether a partner shows the same scene and, where both have poses, whether those fit the photos.
 * The guess is in metres and may be rough. Without one, poses are not judged, and the partner counts as unposed.
 */
export function checkPartner(view: View, partner: View, depthGuess?: DepthMap): PartnerCheck {
  const setAside = ({ problem, reason }: Fault): PartnerCheck => ({
    usable: false,
    problem,
    reason: `${partner.name} was not used as a partner: ${reason}`,
  });
  const [image, partnerImage] = [workingImage(view.photo), workingImage(partner.photo)];
  const matches = findMatches(image, partnerImage);
  if (matches.length < FEWEST_MATCHES) {
    const reason = `it shares no detail with ${view.name}, so it is unrelated, or too blank to help.`;
    return setAside({ problem: "unrelated", reason });
  }
  const camera = view.camera && resizeCamera(view.camera, image);
  const partnerCamera = partner.camera && resizeCamera(partner.camera, partnerImage);
  const placed = depthGuess ? withDepth(matches, image, depthGuess) : [];
  if (!isPosed(camera) || !isPosed(partnerCamera) || placed.length === 0) return { usable: true, posed: false };
  const fault = findPoseFault(camera, partnerCamera, placed);
  return fault ? setAside(fault) : { usable: true, posed: true };
}

function withDepth(matches: readonly Match[], image: Size, { width, height, data }: DepthMap): MatchAtDepth[] {
  return matches.flatMap((match) => {
    const row = Math.floor(((match.from.y + 0.5) * height) / image.height);
    const depth = data[row * width + Math.floor(((match.from.x + 0.5) * width) / image.width)];
    return depth > 0 ? [{ ...match, depth }] : [];
  });
}

function findPoseFault(view: PosedCamera, partner: PosedCamera, matches: readonly MatchAtDepth[]): Fault | undefined {
  const fitAfter = (repair: (pose: Pose) => Pose) =>
    fitPose(projectionInto({ ...view, pose: repair(view.pose) }, { ...partner, pose: repair(partner.pose) }), matches);
  const fit = fitAfter((pose) => pose);

  if (fit.miss > EXACT_MISS) {
    // Inverted poses of a camera that circles its subject nearly fit too, but only with the relief turned inside out.
    const [best] = MISREADINGS.map((reading) => ({ ...reading, ...fitAfter(reading.repair) }))
      .filter(({ shapeMiss }) => fit.miss > CLOSE_MISS || shapeMiss < fit.shapeMiss / 2)
      .filter(({ miss, parallax }) => miss < Math.min(fit.miss / 2, WIDEST_MISS) && parallax >= LEAST_PARALLAX)
      .sort((a, b) => a.miss - b.miss);
    if (best) return best;
  }
  if (fit.parallax < LEAST_PARALLAX) {
    const apart = `${(baselineBetween(view.pose, partner.pose) * 100).toFixed(1)} cm`;
    return { problem: "no-baseline", reason: `the cameras are ${apart} apart, and turning alone shows no depth.` };
  }
  if (!(fit.miss <= WIDEST_MISS)) {
    return { problem: "wrong-pose", reason: "its pose or focal length does not fit what the two photos show." };
  }
  return findUnitFault(fit);
}

function findUnitFault({ miss, excess, excessMiss }: PoseFit): Fault | undefined {
  // With a short baseline, a small error in rotation passes for a large one in scale, so it must show in pixels too.
  if (Math.abs(Math.log(excess)) < Math.log(WIDEST_EXCESS) || excessMiss < 2 * LEAST_PARALLAX + 4 * miss) return;
  const unit = UNITS.find(({ perMetre }) => Math.abs(Math.log(excess / perMetre)) < Math.log(WIDEST_EXCESS));
  const reason = unit
    ? `the poses seem to be in another unit, probably ${unit.name}. They must be in metres.`
    : `the poses move much ${excess > 1 ? "more" : "less"} than the photos show. They may be in another unit than ` +
      "metres, or have no true scale, as from COLMAP.";
  return { problem: "unit", reason };
}
