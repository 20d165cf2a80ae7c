// Which shape of each kernel an adapter gets.
import { type AttentionTiling, directAttention, SHARED_ATTENTION } from "./attention.ts";
import type { ChooseTiling } from "./filter.ts";
import { directTiling } from "./filter-direct.ts";
import type { Tiling } from "./filter-parts.ts";
import { sharedTiling } from "./filter-tiled.ts";

export interface Tuning {
  readonly filter: ChooseTiling;
  /** All that `filter` may choose. */
  readonly tilings: readonly Tiling[];
  readonly attention: AttentionTiling;
  /** How many threads share a pixel's layer norm. */
  readonly normTeam: number;
}

/** From the least memory traffic to the most workgroups. */
export const SHARED_TILINGS = [
  sharedTiling(64, 64, 4),
  sharedTiling(32, 64, 8),
  sharedTiling(32, 32, 8),
  sharedTiling(32, 16, 16),
];
/** For few outputs, and for many. */
export const DIRECT_TILINGS = [directTiling(4, 16), directTiling(2, 32)];

/** Vendors of cards with up to 150 or so compute units. Laptops' and phones' GPUs have a few to 40. */
const LARGE_GPU_VENDORS = /nvidia|amd/i;

export const SOFTWARE_TUNING: Tuning = {
  filter: (_pixels, outputs) => DIRECT_TILINGS[outputs < 64 ? 0 : 1],
  tilings: DIRECT_TILINGS,
  attention: directAttention(2),
  normTeam: 1,
};

/** Takes the largest tile that still gives each compute unit about three workgroups, which was fastest on an H200. */
export function hardwareTuning(vendor: string): Tuning {
  const wanted = LARGE_GPU_VENDORS.test(vendor) ? 384 : 64;
  const filter: ChooseTiling = (pixels, outputs) =>
    SHARED_TILINGS.find(
      (tile) =>
        2 * outputs > tile.outputs && Math.ceil(pixels / tile.pixels) * Math.ceil(outputs / tile.outputs) >= wanted,
    ) ?? SHARED_TILINGS[SHARED_TILINGS.length - 1];
  return { filter, tilings: SHARED_TILINGS, attention: SHARED_ATTENTION, normTeam: 32 };
}
