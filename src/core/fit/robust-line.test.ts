import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../random.ts";
import { joinPoints, type Points } from "./pairs.ts";
import { robustLine } from "./robust-line.ts";
import { type Line, weightedLine } from "./weighted-line.ts";

function cost({ x, y }: Points, { alpha, beta }: Line): number {
  return x.reduce((sum, value, i) => sum + Math.abs(alpha * value + beta - y[i]) / y[i], 0);
}

/** Some best line passes through two of the points. */
function leastCost(points: Points): number {
  const { x, y } = points;
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0; i < x.length; i++) {
    for (let j = 0; j < i; j++) {
      const alpha = (y[i] - y[j]) / (x[i] - x[j]);
      if (x[i] !== x[j]) least = Math.min(least, cost(points, { alpha, beta: y[i] - alpha * x[i] }));
    }
  }
  return least;
}

// Coarse values give the ties and collinear points that quantised depth is full of.
const point = fc.tuple(fc.integer({ min: -5, max: 12 }), fc.integer({ min: 1, max: 12 }));
const cloud = fc.array(point, { minLength: 2, maxLength: 25 }).filter((all) => all.some(([x]) => x !== all[0][0]));
const toPoints = (all: number[][]) => ({
  x: Float32Array.from(all, ([x]) => x),
  y: Float32Array.from(all, ([, y]) => y),
});

it("matches an exhaustive search, from any start", () => {
  const property = fc.property(cloud, fc.oneof(fc.integer({ min: -50, max: 50 }), fc.constant(1e-17)), (all, start) => {
    const points = toPoints(all);
    expect(cost(points, robustLine([points], start))).toBeCloseTo(leastCost(points), 8);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("stays exact when it shrinks a large problem that is full of ties", () => {
  const property = fc.property(cloud, (all) => {
    const repeated = toPoints(all.flatMap((one) => Array.from({ length: 1500 }, () => one)));
    const points = toPoints(all);
    expect(cost(points, robustLine([repeated], 1))).toBeCloseTo(leastCost(points), 7);
  });
  fc.assert(property, { seed: 2, numRuns: 30 });
});

it("leaves no step that lowers the cost of a large, noisy problem", () => {
  const random = seededRandom(3);
  const x = Float32Array.from({ length: 50_000 }, () => 1 + 4 * random());
  const points = { x, y: x.map((value) => value ** 1.3 * Math.exp(random() ** 3 - 0.2)) };
  const line = robustLine([points], 1);
  for (let turn = 0; turn < 16; turn++) {
    const [alpha, beta] = [line.alpha + 1e-6 * Math.cos(turn), line.beta + 3e-6 * Math.sin(turn)];
    expect(cost(points, { alpha, beta })).toBeGreaterThan(cost(points, line));
  }
});

it("costs no more than the line from all points at once, over frames that differ and repeat their values", () => {
  const property = fc.property(fc.integer(), fc.constantFrom(0, 0.3, 0.7, 1), (seed, exactShare) => {
    const random = seededRandom(seed);
    const parts = Array.from({ length: 5 }, () => {
      const [scale, length] = [0.5 + random(), Math.ceil(30_000 * random())];
      const x = Float32Array.from({ length }, () => 1 + Math.round(200 * random()) / 32);
      return { x, y: x.map((value) => (random() < exactShare ? 2 * value : scale * value + random() ** 3)) };
    });
    const all = joinPoints(parts);
    const [x, y] = [all.x, all.y].map((values) => Float64Array.from(values));
    const direct = weightedLine({ x, y, weight: y.map((value) => 1 / value) }, 1);
    expect(cost(all, robustLine(parts, 1))).toBeLessThan(cost(all, direct) + 1e-6);
  });
  fc.assert(property, { seed: 4, numRuns: 12 });
});
