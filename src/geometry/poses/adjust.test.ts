import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { project } from "../pose-fit.ts";
import { adjust, appraise } from "./adjust.ts";
import { bent } from "./bend.ts";
import { projectionOf, startBundle } from "./bundle.ts";
import { motionFromMatches, tracksOf } from "./from-matches.ts";
import { moved, STILL, stepOf } from "./motion.ts";

const camera = { width: 320, height: 240, fx: 280, fy: 280, cx: 159.5, cy: 119.5 };
const within = (most) => fc.integer({ min: -100, max: 100 }).map((share) => (share * most) / 100);
const steps = fc.tuple(within(0.2), within(0.2), within(0.3), within(0.3), within(0.1), within(0.2));

function matchesFor(motion, seed) {
  const random = seededRandom(seed);
  const projection = projectionOf(camera, { camera, motion });
  return Array.from({ length: 150 }, () => {
    const [from, depth] = [{ x: 320 * random(), y: 240 * random() }, 1.5 + 3 * random()];
    return { from, to: project(projection, from, 1 / depth), depth };
  });
}

it("gives back the step that made a motion", () =>
  fc.assert(
    fc.property(steps, (step) => {
      expect(stepOf(moved(STILL, step))).toEqual(step.map((value) => expect.closeTo(value, 9)));
    }),
    { seed: 1 },
  ));

it("finds the camera's motion though a quarter of the matches move by themselves", () =>
  fc.assert(
    fc.property(steps, fc.nat(), (step, seed) => {
      const matches = matchesFor(moved(STILL, step), seed).map((match, k) =>
        k % 4 === 0 ? { ...match, to: { x: match.to.x + 9, y: match.to.y - 40 } } : match,
      );
      const { motion } = motionFromMatches(camera, camera, matches);
      expect(stepOf(motion)).toEqual(step.map((value) => expect.closeTo(value, 1.5)));
    }),
    { seed: 1, numRuns: 15 },
  ));

it("finds the focal length, and the depths that a guess had wrong", () => {
  const motion = moved(STILL, [0.1, -0.2, 0.05, 0.4, 0.1, 0.1]);
  const matches = matchesFor(motion, 3);
  const tracks = tracksOf([matches.map((match, k) => ({ ...match, depth: match.depth * (k % 2 ? 1.06 : 1 / 1.06) }))]);
  const guessed = { ...camera, fx: 340, fy: 340 };
  const start = startBundle({ camera: guessed, partners: [{ camera: guessed, motion }] }, tracks);
  const bundle = adjust(start, tracks, { depth: 0.1, focal: 0.3 }, 10, 100);
  expect(Math.abs(bundle.camera.fx - 280)).toBeLessThan(10);
  expect(Math.max(...matches.map(({ depth }, k) => Math.abs(bundle.depth[k] - Math.log(depth))))).toBeLessThan(0.025);
});

it("finds a lens's centre where the cameras turn", () => {
  const motions = [
    [0.15, -0.2, 0.3, 0.4, 0.1, 0.1],
    [-0.1, 0.2, -0.3, -0.2, 0.2, 0],
  ].map((step) => moved(STILL, step));
  const tracks = tracksOf(motions.map((motion, seed) => matchesFor(motion, seed + 1)));
  const guessed = { ...camera, cx: camera.cx + 4, cy: camera.cy - 3 };
  const start = startBundle(
    { camera: guessed, partners: motions.map((motion) => ({ camera: guessed, motion })) },
    tracks,
  );
  const { cx, cy } = adjust(start, tracks, { depth: 0.1, centre: 30 }, 8, 10).camera;
  expect([cx, cy]).toEqual([camera.cx, camera.cy].map((value) => expect.closeTo(value, 0)));
});

it("tells a rolling shutter from a global one, and does not take its bend for depth", () => {
  const motion = moved(STILL, [0.02, -0.1, 0.03, 0.3, 0.15, 0.1]);
  const solved = (bend) => {
    const matches = matchesFor(motion, 5).map((match) => ({ ...match, to: bent(camera, bend, match.to) }));
    const tracks = tracksOf([[...matches, ...matches, ...matches, ...matches]]);
    const start = adjust(startBundle({ camera, partners: [{ camera, motion }] }, tracks), tracks, { depth: 0.3 }, 4);
    const slack = { depth: 0.3, bend: appraise(start, tracks, { depth: 0.3 }).bend };
    const missOf = ({ depth }) => Math.max(...matches.map((match, k) => Math.abs(depth[k] - Math.log(match.depth))));
    return { allowed: slack.bend, rigid: missOf(start), left: missOf(adjust(start, tracks, slack, 6)) };
  };
  expect(solved([0, 0, 0]).allowed).toBeLessThan(0.1);
  const { allowed, rigid, left } = solved([0.008, 0.006, -0.01]);
  expect(allowed).toBeGreaterThanOrEqual(1);
  expect(left).toBeLessThan(rigid / 3);
});

it("finds the depths looser, the shorter the step", () => {
  const [short, long] = [0.03, 0.3].map((step) => {
    const motion = moved(STILL, [0, 0, 0, step, 0, 0]);
    const tracks = tracksOf([matchesFor(motion, 2)]);
    return appraise(startBundle({ camera, partners: [{ camera, motion }] }, tracks), tracks, { depth: 1 }).looseness;
  });
  expect(short).toBeGreaterThan(3 * long);
});
