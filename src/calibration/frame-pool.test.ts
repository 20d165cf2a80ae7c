import { expect, it, vi } from "vitest";
import { tryFit } from "../core/fit/fit.ts";
import { fitPool, openPool, summariser } from "./frame-pool.ts";
import { noisyFrame, numbered, sourceOf } from "./testing/frames.ts";

it("decodes a frame that is not kept once more for any number of fits, which each read their own frames", async () => {
  const frames = numbered(6, (i) => noisyFrame(i, { alpha: 1 + i }));
  const source = sourceOf(frames);
  const pool = await openPool(source, {}, summariser(source, 0));
  const load = vi.spyOn(source, "load");
  for (const method of ["median", "robust"] as const) {
    for (const chosen of [[4], [0, 2, 5], [0, 1, 2, 3, 4, 5]]) {
      const direct = tryFit(
        chosen.map((i) => frames[`f${i}`]),
        { method, space: "depth", holds: "depth" },
      );
      expect(
        await fitPool(
          pool,
          chosen.map((i) => pool.frames[i]),
          method,
        ),
      ).toEqual(direct);
    }
  }
  expect(load).toHaveBeenCalledTimes(6);
});
