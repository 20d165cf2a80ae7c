import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { kindOfMap } from "./kind-of-map.ts";

const { trust } = JSON.parse(readFileSync("models/weights/manifest.json", "utf8"));
const unsure = { weak: 0.3, dated: 0.001 };
const edges = (softness) => ({ typical: softness, narrow: softness });

it("takes a soft map that is far from the second opinion for a weak one, and a crisp one for a good one", () => {
  expect(kindOfMap(unsure, edges(0.3), 0.07, trust)).toMatchObject({ weakness: 1, doubt: 1, dated: 0 });
  expect(kindOfMap(unsure, edges(-0.2), 0.3, trust)).toMatchObject({ weakness: 0, doubt: 0, dated: 0 });
});

it("lets a sure judge overrule crisp edges, and stays finite for a map that is the second opinion", () => {
  expect(kindOfMap({ weak: 1, dated: 0 }, edges(-0.3), 0.3, trust).weakness).toBe(1);
  expect(Object.values(kindOfMap({ weak: 0, dated: 1 }, edges(0), 0, trust)).every(Number.isFinite)).toBe(true);
});

it("doubts a map with no narrow edge even where it agrees with the second opinion, and gives it no direction", () => {
  const judged = { weak: 0.01, dated: 0.0003 };
  expect(kindOfMap(judged, { typical: 0.25, narrow: 0.3 }, 0.03, trust)).toMatchObject({ weakness: 0, doubt: 1 });
  expect(kindOfMap(judged, { typical: 0.25, narrow: 0 }, 0.03, trust).doubt).toBe(0);
});
