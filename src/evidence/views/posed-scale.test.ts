import { expect, it } from "vitest";
import { fuseScales } from "../../verdict/fuse.ts";
import { posedScale } from "./posed-scale.ts";

const same = (value) => new Float32Array(9).fill(value);

it("follows poses with a short baseline where the second opinion's scale for a dated map is far from theirs", () => {
  const measured = { swept: { depth: same(0.5), precision: same(1), parallax: same(14) }, bend: 1, givenMiss: 1 };
  const soFar = { scale: { centre: 0.1, spread: 0.1, restsOn: "one photo" }, dated: 1 };
  const { scale, believed } = posedScale(measured, same(0), 1, soFar);
  expect(scale.spread).toBeCloseTo(0.16, 2);
  expect(fuseScales(believed, scale).centre).toBeCloseTo(0.5, 1);
});

it("leaves a current model's scale alone where the poses bear it out against the photo", () => {
  const soFar = { scale: { centre: -0.7, spread: 0.1, restsOn: "one photo" }, dated: 0 };
  const fusedAt = (depth) => {
    const measured = { swept: { depth: same(depth), precision: same(1), parallax: same(2) }, bend: 0, givenMiss: 0.1 };
    const { scale, believed } = posedScale(measured, same(0), 1, soFar);
    return fuseScales(believed, scale).centre;
  };
  expect(fusedAt(-0.02)).toBeCloseTo(0, 2);
  expect(fusedAt(-0.7)).toBeCloseTo(-0.7, 2);
});
