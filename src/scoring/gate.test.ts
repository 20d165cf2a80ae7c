import { expect, test } from "vitest";
import { DEFAULT_PROTOCOL } from "../core/protocol.ts";
import { gateFailures, parseLimits } from "./gate.ts";
import { statisticOf } from "./metrics.ts";
import { scoreFrame } from "./score-frame.ts";
import { evaluationOf, row, scoreOne } from "./testing/maps.ts";
import { expectedTooFar } from "./too-far.ts";

const { NaN: HOLE } = Number;
const ERRORS = [...new Array<number>(18).fill(0.125), 0.5, 0.25, 0.125];

test.each([
  ["absRel=0.15", "above", []],
  ["p95.absRel=0.25", "above", []],
  ["p95.absRel=0.24", "above", ["a: p95.absRel is 0.250000, above 0.24. The worst frame is frame18."]],
  ["WORST.absrel=0.4", "above", ["a: worst.absRel is 0.500000, above 0.4. The worst frame is frame18."]],
  ["delta1=0.9", "below", []],
  ["worst.delta1=0.9", "below", ["a: worst.delta1 is 0.00000, below 0.9. The worst frame is frame18."]],
  ["pointRel=9", "above", ["a: No frame has a pointRel, so its limit cannot be checked."]],
] as const)("the limit %s", (text, side, failures) => {
  expect(gateFailures(evaluationOf({ a: ERRORS }), parseLimits(text, side))).toEqual(failures);
});

test.each(["p99.absRel=1", "worst.delta1=1", "worst.absRel", "constructor=1"])("%s is no upper limit", (text) => {
  expect(() => parseLimits(text, "above")).toThrow("is not METRIC=NUMBER");
});

test("the percentile lies between two ranks, on the worse side", () => {
  expect(statisticOf([3, 1, 2], "p95", "lower")).toBeCloseTo(2.9, 12);
  expect(statisticOf([3, 1, 2], "p95", "higher")).toBeCloseTo(1.1, 12);
});

const tooFar = { within: 2, by: 0.25 };

test("what is near is too far where it is put behind the margin, or is not predicted", () => {
  const truth = row(1, 1, 1, 1, 2, 3, HOLE);
  const own = row(1.25, 1.5, 0.5, HOLE, 2, 9, 9);
  const protocol = { ...DEFAULT_PROTOCOL, tooFar };
  const candidates = [own, truth].map((prediction) => ({ name: "p", prediction, align: "none" as const }));
  expect(scoreFrame(candidates, truth, protocol).map(({ score }) => score.tooFar)).toEqual([2 / 5, 0]);
  expect(scoreOne(row(9), row(3), {}, protocol).score.tooFar).toBeUndefined();
});

test("a verdict that is sure expects the share that its truth would give", () => {
  const [judged, truth] = [row(1, 1.5, 3, 9), [1, 1, 1.5, 3]];
  const centre = judged.data.map((depth, i) => Math.log(truth[i] / depth));
  const field = { width: 4, height: 1, centre, scale: new Float32Array(4).fill(1e-3) };
  expect(expectedTooFar(field, judged, tooFar)).toBeCloseTo(2 / 3, 6);
  expect(expectedTooFar(field, judged, { within: 0.5, by: 0.1 })).toBeUndefined();
});
