// The line that minimises Σ |α·x + β − y| / y, exactly and in linear time.
import { inBlocks, leftInBlock, simd, sumsOf } from "../simd/simd.ts";
import { countPoints, joinPoints, type Points } from "./pairs.ts";
import { type Line, PRECISION, type Weighted, weightedCost, weightedLine } from "./weighted-line.ts";

/** Points that act as one, by their sums of 1, 1 / y and x / y. */
type Merged = readonly [count: number, weight: number, moment: number];

/** Up to this many points are solved as they are. */
const DIRECT = 2048;

/**
 * x must vary and y must be positive. A large problem is shrunk as by Portnoy and Koenker (1997): given a rough line
 * from a sample, the points well above it act as one heavy point, and so do those well below. That can only lower
 * the cost, so if the shrunken problem's best line moves none of them to its other side, it is the best for all.
 */
export function robustLine(parts: readonly Points[], startAlpha: number, merged: readonly Merged[] = []): Line {
  const count = countPoints(parts);
  if (count <= DIRECT) return weightedLine(weigh(joinPoints(parts), merged), startAlpha);
  const part = count ** (-1 / 3);
  const sample = joinPoints(parts.map((points) => spreadSample(points, Math.ceil(points.x.length * part))));
  const lighter = merged.map(([size, weight, moment]): Merged => [size * part, weight * part, moment * part]);
  const line = robustLine([sample], startAlpha, lighter);
  const misses = sample.x.map((x, i) => Math.abs((line.alpha * x + line.beta) / sample.y[i] - 1)).sort();
  for (let share = 5 / Math.sqrt(misses.length), tried = 0; share < 1; share *= 2) {
    const band = Math.max(misses[Math.floor(share * misses.length)], PRECISION);
    if (band === tried) continue;
    tried = band;
    const { kept, sides } = shrink(parts, line, band);
    const heavy = [...merged, ...sides];
    if (band === PRECISION) {
      // The points exactly on the line may be millions, so neighbours merge too. That can only show the line to be best.
      const shrunken = weigh(kept, heavy, Math.ceil(Math.cbrt(count)));
      const gain = weightedCost(shrunken, line) - weightedCost(shrunken, weightedLine(shrunken, line.alpha));
      if (gain <= count * PRECISION) return line;
      continue;
    }
    const best =
      kept.x.length < count / 2 ? robustLine([kept], line.alpha, heavy) : weightedLine(weigh(kept, heavy), line.alpha);
    if (crossingCost(parts, line, band, best) <= count * PRECISION) return best;
  }
  return weightedLine(weigh(joinPoints(parts), merged), line.alpha);
}

/** Golden-ratio steps never fall in step with an image's rows. */
export function spreadSample({ x, y }: Points, count: number): Points {
  const sample = { x: new Float32Array(count), y: new Float32Array(count) };
  for (let k = 0; k < count; k++) {
    const turns = k * 0.6180339887498949;
    const i = Math.floor(((k + (turns - Math.floor(turns))) * x.length) / count);
    sample.x[k] = x[i];
    sample.y[k] = y[i];
  }
  return sample;
}

/** Keeps the points within `band` of the line, as a share of y, and merges the rest on each side. */
function shrink(parts: readonly Points[], { alpha, beta }: Line, band: number): { kept: Points; sides: Merged[] } {
  const kept: Points[] = [];
  const sums = sumsOf(() => {
    for (const { x, y } of parts) {
      inBlocks([x, y], (count) => {
        const found = simd.packBand(count, alpha, beta, band);
        if (found > 0) kept.push({ x: leftInBlock(0, found).slice(), y: leftInBlock(1, found).slice() });
      });
    }
  });
  const sides = [0, 3].map((first): Merged => [sums[first], sums[first + 1], sums[first + 2]]);
  return { kept: joinPoints(kept), sides: sides.filter(([count]) => count > 0) };
}

/** How much more a new line costs on the points than on what `shrink` made of them. */
function crossingCost(parts: readonly Points[], { alpha, beta }: Line, band: number, next: Line): number {
  const [errors] = sumsOf(() => {
    for (const { x, y } of parts) {
      inBlocks([x, y], (count) => simd.sumCrossings(count, alpha, beta, band, next.alpha, next.beta));
    }
  });
  return 2 * errors;
}

/** Each `run` of neighbours becomes one point. */
function weigh({ x, y }: Points, merged: readonly Merged[], run = 1): Weighted {
  const runs = Math.ceil(x.length / run);
  const [xs, ys, weights] = [0, 1, 2].map(() => new Float64Array(runs + merged.length));
  const put = (k: number, count: number, weight: number, moment: number) => {
    xs[k] = moment / weight;
    ys[k] = count / weight;
    weights[k] = weight;
  };
  for (let k = 0; k < runs; k++) {
    const end = Math.min((k + 1) * run, x.length);
    let weight = 0;
    let moment = 0;
    for (let i = k * run; i < end; i++) {
      weight += 1 / y[i];
      moment += x[i] * (1 / y[i]);
    }
    put(k, end - k * run, weight, moment);
  }
  for (const [k, sums] of merged.entries()) put(runs + k, ...sums);
  return { x: xs, y: ys, weight: weights };
}
