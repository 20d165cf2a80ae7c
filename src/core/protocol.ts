// How predictions are scored: the depth range, the crop, the alignments and the papers' presets.
import { CROPS, type Crop, cropRectangle, type Rectangle } from "./crops.ts";
import type { DepthMap } from "./depth-map.ts";
import { inBlocks, simd } from "./simd/simd.ts";
import { spareFloats } from "./spare-floats.ts";

/** How each prediction is fitted to its own truth before it is scored. */
export const ALIGNMENTS = {
  none: "no alignment",
  median: "median scaling per frame",
  affine: "least squares in depth per frame",
  inverse: "least squares in inverse depth per frame",
  robust: "robust scale and shift per frame",
} as const;

export type Alignment = keyof typeof ALIGNMENTS;

/** Which of the truth's pixels count, and what is measured on them. Depths are in metres. */
export interface Protocol {
  readonly minDepth: number;
  readonly maxDepth: number;
  readonly crop: Crop;
  /** Like the mask, it narrows the scores alone: the alignment and the clamp stay the whole frame's. */
  readonly between?: readonly [near: number, far: number];
  /** The side of each frame's mask that is scored. */
  readonly mask?: "inside" | "outside";
  /** "all" adds the metrics of sharpness and of 3D shape. */
  readonly metrics?: "all";
  /** Adds the share of the truth up to `within` that is predicted too far by more than `by`. */
  readonly tooFar?: { readonly within: number; readonly by: number };
}

export const DEFAULT_PROTOCOL: Protocol = { minDepth: 0.001, maxDepth: 1000, crop: "none" };

export interface Preset {
  readonly label: string;
  readonly protocol: Protocol;
  readonly align: Alignment;
  /** Settles the truth's unit. */
  readonly truthSource: "nyu" | "kitti";
}

const nyu = (label: string, align: Alignment): Preset => ({
  label: `NYU, as ${label}`,
  protocol: { minDepth: 0.001, maxDepth: 10, crop: "nyu-eigen" },
  align,
  truthSource: "nyu",
});

const kitti = (label: string, crop: Crop, align: Alignment): Preset => ({
  label: `KITTI, as ${label}`,
  protocol: { minDepth: 0.001, maxDepth: 80, crop },
  align,
  truthSource: "kitti",
});

/** Papers score one data set in different ways, so a preset is named for both. */
export const PRESETS = {
  "nyu-bts": nyu("BTS", "none"),
  "nyu-marigold": nyu("Marigold", "affine"),
  "kitti-bts": kitti("BTS", "garg", "none"),
  "kitti-monodepth2": kitti("monodepth2", "garg", "median"),
  "kitti-marigold": kitti("Marigold", "kitti-benchmark-eigen", "affine"),
} as const;

export type PresetName = keyof typeof PRESETS;

/** The range and the crop, which are all that a preset sets. */
export function plainProtocol({ minDepth, maxDepth, crop }: Protocol): Protocol {
  return { minDepth, maxDepth, crop };
}

/** The sentence that goes with every score. */
export function describeProtocol({ minDepth, maxDepth, crop, between, mask }: Protocol, align?: Alignment): string {
  const part = [mask && `${mask} the mask`, between && `from ${between[0]} to ${between[1]} m`].filter(Boolean);
  return [
    `Truth from ${minDepth} to ${maxDepth} m`,
    CROPS[crop],
    ...(align ? [ALIGNMENTS[align]] : []),
    ...(part.length > 0 ? [`scored only ${part.join(" and ")}`] : []),
  ].join(", ");
}

/** The truth with NaN outside the crop, the depth range (strict at both ends) and any further region. */
export function scoredTruth(truth: DepthMap, protocol: Protocol, region?: Rectangle): DepthMap {
  return writeScoredTruth(spareFloats(truth.data.length), truth, protocol, region);
}

/** The same in the given memory, which may be the truth's own. */
export function writeScoredTruth(
  data: Float32Array,
  truth: DepthMap,
  protocol: Protocol,
  region?: Rectangle,
): DepthMap {
  const { width, height } = truth;
  const crop = cropRectangle(protocol.crop, truth);
  const { left, top, right, bottom } = region ?? crop;
  // The limits are rounded to float32 as the truth was, or a stored 0.001 would lie above a minimum of 0.001.
  inBlocks([truth.data], (count) => simd.keepBetween(count, protocol.minDepth, protocol.maxDepth, 1), data);
  const [first, end] = [Math.max(left, crop.left), Math.min(right, crop.right)];
  let keptUpTo = 0;
  for (let y = Math.max(top, crop.top); y < Math.min(bottom, crop.bottom) && first < end; y++) {
    data.fill(Number.NaN, keptUpTo, y * width + first);
    keptUpTo = y * width + end;
  }
  return { width, height, data: data.fill(Number.NaN, keptUpTo) };
}
