// Where the errors lie: against distance, and at edges.
import type { DepthMap } from "../core/depth-map.ts";
import type { DepthLimits } from "../core/fit/calibration.ts";
import { BLOCK, DISTANCE_BINS, OTHER_ROWS, OWN_ROW, PLACE_SUMS } from "../core/simd/layout.ts";
import { floatsAt, inBlocks, simd } from "../core/simd/simd.ts";

/** In metres, half an octave apart. Truth beyond either end counts in the end's bin. */
const DISTANCE_EDGES = Array.from({ length: DISTANCE_BINS + 1 }, (_, i) => 2 ** (i / 2 - 3));

/** A pixel is at an edge when the truth within two pixels of it differs from its own by this ratio. */
const EDGE_RATIO = 1.1;

export const EDGE_RULE =
  "An edge pixel has truth 2 pixels away or nearer, in its row or column, that differs by over 10 %";

/** Sums over a group of pixels. They add up, so a set needs only a running total. */
export interface ErrorSums {
  pixels: number;
  absRel: number;
  signed: number;
}

export interface Breakdown {
  readonly byDistance: readonly ErrorSums[];
  readonly edges: ErrorSums;
  readonly flat: ErrorSums;
}

/** Pooled over pixels. `meanError` is prediction − truth, in metres. */
export interface GroupErrors {
  readonly pixels: number;
  readonly absRel: number;
  readonly meanError: number;
}

const NEIGHBOURS = [-2, -1, 1, 2].map((rows, k) => ({ rows, block: floatsAt(OTHER_ROWS + 4 * k * BLOCK, BLOCK) }));
const WITH_MARGINS = floatsAt(OWN_ROW, BLOCK + 4);

const add = (a: ErrorSums, b: ErrorSums): ErrorSums => ({
  pixels: a.pixels + b.pixels,
  absRel: a.absRel + b.absRel,
  signed: a.signed + b.signed,
});

/** Both maps are in metres and of one size. The prediction is clamped to the limits. */
export function breakDown(prediction: DepthMap, { data, width }: DepthMap, limits?: DepthLimits): Breakdown {
  const { minDepth = 0, maxDepth = Number.POSITIVE_INFINITY } = limits ?? {};
  const sums = new Float64Array(simd.memory.buffer, PLACE_SUMS, 8 * DISTANCE_BINS).fill(0);
  function copyFrom(first: number, block: Float32Array): void {
    const part = data.subarray(Math.max(first, 0), Math.max(first + block.length, 0));
    if (part.length < block.length) block.fill(Number.NaN);
    if (part.length > 0) block.set(part, Math.max(-first, 0));
  }
  let start = 0;
  inBlocks([prediction.data, data], (count) => {
    for (const { rows, block } of NEIGHBOURS) copyFrom(start + rows * width, block);
    copyFrom(start - 2, WITH_MARGINS);
    simd.sumByPlace(count, start, width, EDGE_RATIO, minDepth, maxDepth);
    start += BLOCK;
  });
  const groupsFrom = (first: number) =>
    DISTANCE_EDGES.slice(1).map((_, bin) => {
      const at = first + 8 * bin;
      return { pixels: sums[at], absRel: sums[at + 1], signed: sums[at + 2] };
    });
  const [flat, edges] = [groupsFrom(0), groupsFrom(4)];
  return { byDistance: flat.map((own, bin) => add(own, edges[bin])), edges: edges.reduce(add), flat: flat.reduce(add) };
}

export function addBreakdowns(total: Breakdown | undefined, part: Breakdown): Breakdown {
  if (!total) return part;
  return {
    byDistance: total.byDistance.map((sums, bin) => add(sums, part.byDistance[bin])),
    edges: add(total.edges, part.edges),
    flat: add(total.flat, part.flat),
  };
}

/** Undefined for a group with no pixel. */
export function groupErrors({ pixels, absRel, signed }: ErrorSums): GroupErrors | undefined {
  if (pixels === 0) return undefined;
  return { pixels, absRel: absRel / pixels, meanError: signed / pixels };
}

/** The bins that hold any pixel, nearest first. */
export function errorByDistance({ byDistance }: Breakdown): (GroupErrors & { from: number; to: number })[] {
  return byDistance.flatMap((sums, bin) => {
    const errors = groupErrors(sums);
    return errors ? [{ from: DISTANCE_EDGES[bin], to: DISTANCE_EDGES[bin + 1], ...errors }] : [];
  });
}
