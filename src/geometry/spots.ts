// Chooses the places of a photo that are worth tracking, all over it.
import type { Plane, Size } from "../core/depth-map.ts";
import { cornerStrength } from "./matching/corners.ts";

/** The view is cut into about so many squares, and each gives its best spot. */
const SQUARES = 1100;
/** A corner is preferred, but an edge fixes one direction too. */
const OF_EDGES = 0.5;
/** Of a spot's strength. Below it there is only noise. */
const FAINTEST = 0.03;
/** In pixels. */
const MARGIN = 5;

export interface Spots {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

/** In working pixels. Each lies where four pixels meet, so that the patch around it holds whole ones. */
export function findSpots(detail: Plane, working: Size): Spots {
  const { width, height } = detail;
  const strength = cornerStrength(detail, OF_EDGES);
  const side = Math.sqrt(strength.length / SQUARES);
  const across = Math.ceil(width / side);
  const best = new Float32Array(across * Math.ceil(height / side)).fill(FAINTEST);
  const chosen = new Int32Array(best.length);
  for (let y = MARGIN; y < height - MARGIN - 1; y++) {
    const first = Math.floor(y / side) * across;
    for (let x = MARGIN, i = y * width + x; x < width - MARGIN - 1; x++, i++) {
      const square = first + Math.floor(x / side);
      if (strength[i] <= best[square]) continue;
      best[square] = strength[i];
      chosen[square] = i;
    }
  }
  const spots = chosen.filter((i) => i > 0);
  return {
    x: Float32Array.from(spots, (i) => (((i % width) + 1) * working.width) / width - 0.5),
    y: Float32Array.from(spots, (i) => ((Math.floor(i / width) + 1) * working.height) / height - 0.5),
  };
}
