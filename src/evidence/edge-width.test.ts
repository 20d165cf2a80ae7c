import fc from "fast-check";
import { expect, it } from "vitest";
import { edgeSoftness } from "./edge-width.ts";

const grid = { width: 336, height: 256 };

/** Slanted bands on a sloping floor, whose edges rise over `rise` cells of the grid. */
function bands(rise, { width, height } = grid, change = (value) => value) {
  const data = Float32Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [((i % width) * grid.width) / width, (Math.floor(i / width) * grid.height) / height];
    const inside = 10 - Math.abs(((x * Math.cos(0.3) + y * Math.sin(0.3)) % 40) - 20);
    return change(Math.min(Math.max(inside / rise + 0.5, 0), 1) + y / 500);
  });
  return { width, height, data };
}

it("measures how far an edge takes to rise, at any size, in any unit and either way round", () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 3, max: 6 }),
      fc.constantFrom(1, 2),
      fc.constantFrom(-255, 0.01, 7),
      (rise, times, unit) => {
        const size = { width: times * grid.width, height: times * grid.height };
        const { typical, narrow } = edgeSoftness(
          bands(rise, size, (value) => unit * value + 3),
          grid,
          2,
        );
        // The usual width counts a little too.
        expect(Math.abs(typical / Math.log(rise / 2) - 1)).toBeLessThan(0.1);
        expect(narrow).toBeGreaterThan(0.3);
      },
    ),
    { seed: 1, numRuns: 8 },
  ));

it("says nothing of a map with no edge, and takes no hole for one", () => {
  const flat = (at) => ({ ...grid, data: Float32Array.from({ length: grid.width * grid.height }, (_, i) => at(i)) });
  const maps = [() => 2, (i) => i % grid.width, (i) => (i % 48 < 9 ? Number.NaN : i), () => Number.NaN].map(flat);
  expect(maps.map((map) => edgeSoftness(map, grid, 2))).toEqual(maps.map(() => ({ typical: 0, narrow: 0 })));
});

it("goes by the narrow edges where a scene has soft ones too", () => {
  const [crisp, soft] = [bands(1.5), bands(6)];
  const half = crisp.data.length / 2;
  const mixed = edgeSoftness(
    { ...grid, data: crisp.data.map((value, i) => (i < half ? value : soft.data[i])) },
    grid,
    2,
  );
  expect(mixed.typical).toBeGreaterThan(0.3);
  expect(mixed.narrow).toBeLessThan(0.15);
});
