// Where depth jumps, a photo mostly has an edge too. That says whether a map lies on its photo.
import type { Photo, Plane, Size } from "../../core/depth-map.ts";
import { resizePhoto, resizeSmooth } from "../../core/resample.ts";
import { orient, orientedSize } from "../../formats/orient.ts";
import { choose, type LoadedMap, mapHolds, type Question } from "../loaded-frame.ts";
import { GOOD_FIT, isFarBetter, misfit, pairsOf, sampleOf, validPairs, valuesUnder } from "./samples.ts";

const CELLS = 6000;
const LEAST_CELLS = 500;
const ROUGH_ROW_STEP = 6;
/** The gain in correlation that makes a turn, or another map, the better fit. */
const MARGIN = 0.08;
const ZOOMS = [1.1, 1.15, 1.2, 1.25, 1.3, 1.36, 1.43, 1.5, 1.6, 1.7];
const SIDEWAYS = [-0.04, -0.02, 0, 0.02, 0.04];
/** Unrelated edges correlate up to this. */
const CHANCE = 0.1;
/** The same for a wider view. Where many frames vote, each may be less sure; a prediction's edges are blurred. */
const ZOOM_MARGINS = { photo: { few: 0.07, many: 0.04 }, prediction: { few: 0.12, many: 0.07 } };

function edgeGrid({ width, height }: Size): Size {
  const scale = Math.min(Math.sqrt(CELLS / (width * height)), 1);
  return { width: Math.max(Math.round(width * scale), 1), height: Math.max(Math.round(height * scale), 1) };
}

/** The root of the gradient's size, so that a few strong edges do not decide alone. NaN at the border and at holes. */
function gradients(values: Float32Array, { width, height }: Size, channels: number): Plane {
  const data = new Float32Array(width * height).fill(Number.NaN);
  const [right, down] = [channels, width * channels];
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      let sum = 0;
      for (let at = (y * width + x) * channels, end = at + channels; at < end; at++) {
        sum += (values[at + right] - values[at - right]) ** 2 + (values[at + down] - values[at - down]) ** 2;
      }
      data[y * width + x] = Math.sqrt(Math.sqrt(sum));
    }
  }
  return { width, height, data };
}

function photoEdges(photo: Photo, grid: Size): Plane {
  return gradients(resizePhoto(photo, grid), grid, 3);
}

function depthEdges(depth: Plane, grid: Size): Plane {
  const { data } = resizeSmooth(depth, grid);
  return gradients(data.some((value) => value <= 0) ? data : data.map(Math.log), grid, 1);
}

/** The middle of a map, enlarged by `zoom`, with its centre moved by a share of the width and the height. */
interface Framing {
  readonly zoom: number;
  readonly x: number;
  readonly y: number;
}

const AS_IT_IS: Framing = { zoom: 1, x: 0, y: 0 };

/** The correlation of two edge maps of one size, or 0 where they share too little. */
function agreement(reference: Plane, edges: Plane, framing = AS_IT_IS, rowStep = 1): number {
  const { width, height } = reference;
  const columns = new Int32Array(width).map((_, x) =>
    Math.floor((x + 0.5 - width / 2) / framing.zoom + width * (0.5 + framing.x)),
  );
  let count = 0;
  let sumA = 0;
  let sumB = 0;
  let sumAA = 0;
  let sumBB = 0;
  let sumAB = 0;
  for (let y = rowStep >> 1; y < height; y += rowStep) {
    const row = Math.floor((y + 0.5 - height / 2) / framing.zoom + height * (0.5 + framing.y));
    for (let x = 0; x < width && row >= 0 && row < height; x++) {
      const column = columns[x];
      if (column < 0 || column >= width) continue;
      const a = reference.data[y * width + x];
      const b = edges.data[row * width + column];
      if (Number.isNaN(a + b)) continue;
      count++;
      sumA += a;
      sumB += b;
      sumAA += a * a;
      sumBB += b * b;
      sumAB += a * b;
    }
  }
  const spread = Math.sqrt((count * sumAA - sumA ** 2) * (count * sumBB - sumB ** 2));
  return count >= LEAST_CELLS && spread > 1e-6 * count ** 2 ? (count * sumAB - sumA * sumB) / spread : 0;
}

function fitsBetter(other: Plane, depth: Plane, photo: Photo): boolean {
  const grid = edgeGrid(photo);
  const reference = photoEdges(photo, grid);
  const [asItIs, otherwise] = [depth, other].map((map) => agreement(reference, depthEdges(map, grid)));
  return otherwise > Math.max(asItIs, 0) + MARGIN;
}

/** For a rotation that leaves the shape as it is, such as 180°. */
export function fitsBetterTurned(depth: Plane, photo: Photo, orientation: number): boolean {
  return fitsBetter(
    { ...orientedSize(depth, orientation), data: orient(depth.data, depth, orientation) },
    depth,
    photo,
  );
}

export function inAnotherOrder(map: LoadedMap) {
  return {
    seen: "its maps seem to follow the files' names sorted as text (1, 10, 11, 2), as Depth Anything 3 sorts them",
    choices: [
      choose(map, "order", "text", "Pair them in that order"),
      choose(map, "order", "natural", "They go 1, 2, 3"),
    ],
  };
}

/** `other` is the map that the photo would get in the order of text. */
export function askAboutOrder(map: LoadedMap, other: LoadedMap, photo: Photo): Question | undefined {
  if (!fitsBetter(other.depth, map.depth, photo)) return undefined;
  const { seen, choices } = inAnotherOrder(map);
  return { role: map.role, model: map.model, topic: "order", evidence: `${map.path}: ${seen}.`, choices };
}

/** Whether a sensor's edges line up with the photo's, or else the prediction's, only once its middle is enlarged. */
export function askAboutRegistration(
  map: LoadedMap,
  onto: Photo | LoadedMap,
  manyFrames: boolean,
): Question | undefined {
  const against = "rgb" in onto ? "photo" : "prediction";
  const view = "rgb" in onto ? onto : onto.depth;
  const grid = edgeGrid(view);
  const reference = "rgb" in view ? photoEdges(view, grid) : depthEdges(view, grid);
  const edges = depthEdges(map.depth, grid);
  const best = (zooms: readonly number[], rowStep = 1) =>
    zooms
      .flatMap((zoom) =>
        SIDEWAYS.map((x) => ({ zoom, x, score: agreement(reference, edges, { zoom, x, y: 0 }, rowStep) })),
      )
      .reduce((a, b) => (b.score > a.score ? b : a));
  // Most maps line up, and a few of their rows show that.
  if (best(ZOOMS, ROUGH_ROW_STEP).score < best([1], ROUGH_ROW_STEP).score) return undefined;
  const wider = best(ZOOMS);
  if (wider.score < Math.max(best([1]).score, CHANCE) + ZOOM_MARGINS[against][manyFrames ? "many" : "few"])
    return undefined;
  if (!("rgb" in onto) && !fitsBetterEnlarged(map, onto, { ...wider, y: 0 })) return undefined;
  return {
    role: map.role,
    topic: "placement",
    evidence:
      `${map.path}: its edges do not line up with the ${against}'s. They do when its middle is enlarged ${wider.zoom} ` +
      "times, so the sensor seems to see a wider view. To have it reprojected, give the sensor's intrinsics and " +
      'offset as "depthCamera" in cameras.json.',
    choices: [choose(map, "placement", "stretch", "It does line up: use it as it is")],
  };
}

/** Blurred edges line up by chance now and then, so the values have to agree too. */
function fitsBetterEnlarged(map: LoadedMap, prediction: LoadedMap, { zoom, x, y }: Framing): boolean {
  const sample = sampleOf(prediction.depth);
  const moved = (shares: Float32Array, by: number) => shares.map((share) => (share - 0.5) / zoom + 0.5 + by);
  const enlarged = valuesUnder({ ...sample, x: moved(sample.x, x), y: moved(sample.y, y) }, map.depth);
  const holds = mapHolds(prediction);
  const [left, now] = [validPairs(sample.values, enlarged), pairsOf(prediction.depth, map.depth)].map((pairs) =>
    misfit(pairs, holds),
  );
  // A map's middle is easier to fit than all of it, so chance favours the largest zoom, and that needs the full proof.
  return isFarBetter(left, now) || (zoom !== ZOOMS.at(-1) && left < Math.min(0.7 * now, GOOD_FIT));
}
