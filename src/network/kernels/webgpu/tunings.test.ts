import { expect, it } from "vitest";
import { hardwareTuning } from "./tunings.ts";

it.each([
  ["nvidia", 1536, [32, 32]],
  ["nvidia", 384, [32, 16]],
  ["apple", 1536, [64, 64]],
  ["intel", 384, [32, 64]],
])("gives %s's GPUs enough tiles for 337 tokens × %i outputs", (vendor, outputs, tile) => {
  const tiling = hardwareTuning(vendor).filter(337, outputs);
  expect([tiling.pixels, tiling.outputs]).toEqual(tile);
});

it("gives few outputs a narrow tile, however many pixels there are", () => {
  expect(hardwareTuning("apple").filter(100_000, 16).outputs).toBe(16);
});
