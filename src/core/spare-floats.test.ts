import { expect, it } from "vitest";
import { giveBack, giveBackBytes, spareFloats, sparesOf } from "./spare-floats.ts";

it("lends an array once, however often and by whatever views it was given back", () => {
  const floats = spareFloats(7);
  giveBack([floats, floats]);
  giveBackBytes([new Uint8Array(floats.buffer), new Uint8Array(28)]);
  expect(sparesOf(7)).toHaveLength(1);
  expect(spareFloats(7)).toBe(floats);
  expect(spareFloats(7)).not.toBe(floats);
});
