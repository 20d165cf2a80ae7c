import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { kindOfMap } from "./kind-of-map.ts";

const { trust } = JSON.parse(readFileSync("models/weights/manifest.json", "utf8"));
const unsure = { weak: 0.3, dated: 0.001 };

it("takes a soft map that is far from the second opinion for a weak one, and a crisp one for a good one", () => {
  expect(kindOfMap(unsure, 0.3, 0.07, trust)).toMatchObject({ weakness: 1, doubt: 1, dated: 0 });
  expect(kindOfMap(unsure, -0.2, 0.3, trust)).toMatchObject({ weakness: 0, doubt: 0, dated: 0 });
});

it("lets a sure judge overrule crisp edges, and stays finite for a map that is the second opinion", () => {
  expect(kindOfMap({ weak: 1, dated: 0 }, -0.3, 0.3, trust).weakness).toBe(1);
  expect(Object.values(kindOfMap({ weak: 0, dated: 1 }, 0, 0, trust)).every(Number.isFinite)).toBe(true);
});
