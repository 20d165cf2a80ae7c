import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { secondOpinionOf } from "./second-opinion.ts";

const { trust } = JSON.parse(readFileSync("models/weights/manifest.json", "utf8"));
const opinion = { width: 1, height: 1, data: Float32Array.of(0) };
const believed = (novelty, lens = 0) => {
  const { familiarity, overDated } = secondOpinionOf({ opinion, novelty, lens }, {}, trust);
  return [familiarity, overDated.familiarity];
};

it("speaks in an odd room only against a dated map, and against none beyond training or through an odd lens", () => {
  expect(believed(trust.strange[0])).toEqual([1, 1]);
  expect(believed(trust.unfamiliar[1])).toEqual([0, 1]);
  expect(believed(trust.strange[1])).toEqual([0, 0]);
  expect(believed(trust.strange[0], -0.3)).toEqual([0, 0]);
});
