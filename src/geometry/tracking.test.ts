import fc from "fast-check";
import { expect, it } from "vitest";
import { median } from "../core/median.ts";
import { valueAt } from "../core/places.ts";
import { SIGHTING } from "../core/simd/bundle-job.ts";
import { project } from "./pose-fit.ts";
import { projectionOf } from "./poses/bundle.ts";
import { findSpots } from "./spots.ts";
import { wallPair } from "./testing/wall-pair.ts";
import { track } from "./tracking.ts";

const within = (most) => fc.integer({ min: -100, max: 100 }).map((share) => (share * most) / 100);

it("finds spots where they truly land, within their own spread, from a guess that is a tenth off", () =>
  fc.assert(
    fc.property(within(0.05), within(0.1), within(5), within(15), (down, forward, yaw, roll) => {
      const { levels, rig, guessAt } = wallPair([0.15, down, forward], yaw, roll);
      const spots = findSpots(levels[0][1], rig.camera);
      const [seen] = track(spots, levels[0], [levels[1]], rig, guessAt(1.1)).sightings;
      const [projection, truth] = [projectionOf(rig.camera, rig.partners[0]), guessAt(1)];
      const [distances, surprises] = [[], []];
      for (const [i, x] of spots.x.entries()) {
        const [u, v, xx, xy, yy] = seen.subarray(SIGHTING * i);
        if (Number.isNaN(u)) continue;
        const depth = valueAt(truth, { u: (x + 0.5) / 320, v: (spots.y[i] + 0.5) / 240 });
        const lands = project(projection, { x, y: spots.y[i] }, Math.exp(-depth));
        const [dx, dy] = [u - lands.x, v - lands.y];
        distances.push(Math.hypot(dx, dy));
        surprises.push(xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy);
      }
      expect(distances.length).toBeGreaterThan(spots.x.length / 2);
      expect(median(Float32Array.from(distances))).toBeLessThan(0.2);
      // That is the median of a χ² with two degrees of freedom.
      expect(median(Float32Array.from(surprises))).toBeLessThan(1.39);
    }),
    { seed: 1, numRuns: 5 },
  ));

it("finds nothing in a partner that looks away", () => {
  const { levels, rig, guessAt } = wallPair([0.15, 0, 0], 80);
  const [seen] = track(findSpots(levels[0][1], rig.camera), levels[0], [levels[1]], rig, guessAt(1)).sightings;
  expect(seen.length).toBeGreaterThan(0);
  expect(seen.every(Number.isNaN)).toBe(true);
});
