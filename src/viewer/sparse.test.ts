import fc from "fast-check";
import { expect, it } from "vitest";
import { reachOf, shownSample, shownSamples } from "./sparse.ts";
import { planeOf, smallDepthMap } from "./testing/planes.ts";

it("spreads a sample further the sparser its map is, and never in a dense one", () => {
  const reach = (every: number) => reachOf(planeOf(1200, 400, (x, y) => (x % every || y % every ? Number.NaN : 1)));
  expect([1, 4, 10, 200].map(reach)).toEqual([0, 2, 5, 12]);
  expect(reachOf(planeOf(1200, 400, (x) => (x < 600 ? 1 : Number.NaN)))).toBe(0);
});

it("shows the same sample to the cursor and to the shader", () => {
  const property = fc.property(smallDepthMap(2), fc.nat(3), (plane, reach) => {
    const oneByOne = planeOf(plane.width, plane.height, (x, y) => shownSample(plane, reach, x, y));
    expect(shownSamples(plane, reach)).toEqual(oneByOne.data);
  });
  fc.assert(property, { seed: 5 });
});
