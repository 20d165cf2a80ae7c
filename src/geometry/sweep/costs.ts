// How unlike the view its partners look at each depth of a sweep round a guess, and where in each cell that is least.
import type { Plane } from "../../core/depth-map.ts";
import { resizeBilinear } from "../../core/resample.ts";
import { SweepJob } from "../../core/simd/sweep-job.ts";
import { inWorkspace } from "../../core/simd/workspace.ts";

/** In log depth: a neighbour that differs by this much counts half. */
const SURFACE_STEP = 0.025;

export interface Seer {
  readonly detail: Plane;
  /** Takes (x, y, 1, 1/z) in the view to homogeneous pixels of the detail. */
  readonly m: Float32Array;
  /** For each cell: how far the bend moves it across and down, its parallax, and whether it is in sight at the guess. */
  readonly across: Float32Array;
  readonly down: Float32Array;
  readonly parallax: Float32Array;
  readonly sees: Float32Array;
}

interface Course {
  /** In log depth, and in inverse depth. */
  readonly guess: Plane;
  readonly nearness: Plane;
  /** For each cell: its step, as a share of its inverse depth, and how many partners see it. */
  readonly steps: Float32Array;
  readonly counts: Float32Array;
  readonly reach: Reach;
}

/** In steps from the guess. */
export interface Reach {
  readonly further: number;
  readonly nearer: number;
}

/** A cost is the mean over the partners of the log of the mean squared difference. `SweepJob` describes what is given back. */
export function dipsInCosts(view: Plane, seers: readonly Seer[], { guess, nearness, steps, counts, reach }: Course) {
  const [cells, quads] = [steps.length, Math.ceil((reach.further + reach.nearer + 1) / 4)];
  const stride = 4 * quads;
  return inWorkspace(({ loops, place, zeros, jobOf, floatsAt }) => {
    const [costs, means] = [zeros(cells * stride), zeros(cells * stride)];
    floatsAt(costs, cells * stride).fill(1);
    const shared = {
      [SweepJob.Width]: view.width,
      [SweepJob.Height]: view.height,
      [SweepJob.Columns]: guess.width,
      [SweepJob.Rows]: guess.height,
      [SweepJob.Last]: reach.further + reach.nearer,
      [SweepJob.Guess]: reach.further,
      [SweepJob.Quads]: quads,
      [SweepJob.View]: place(view.data),
      [SweepJob.Nearness]: place(resizeBilinear(nearness, view).data),
      [SweepJob.Steps]: place(steps),
      [SweepJob.Seers]: place(counts),
      [SweepJob.Costs]: costs,
      [SweepJob.Means]: means,
      [SweepJob.Line]: zeros((guess.width + 2) * stride),
    };
    for (const { detail, m, across, down, sees } of seers) {
      inWorkspace(() =>
        loops.addPartner(
          jobOf({
            ...shared,
            [SweepJob.PartnerWidth]: detail.width,
            [SweepJob.PartnerHeight]: detail.height,
            [SweepJob.Partner]: place(detail.data),
            [SweepJob.Projection]: place(m),
            [SweepJob.Sees]: place(sees),
            [SweepJob.Across]: place(across),
            [SweepJob.Down]: place(down),
            [SweepJob.Pixels]: zeros(cells),
            [SweepJob.Sums]: zeros(cells * stride),
          }),
        ),
      );
    }
    loops.averageLogs(jobOf(shared));
    const surface = place(guess.data);
    loops.meanAlongSurfaces(costs, means, surface, guess.width, cells, quads, SURFACE_STEP);
    loops.meanAlongSurfaces(means, costs, surface, guess.width, cells, quads, SURFACE_STEP);
    const [dips, sharpness] = [zeros(cells), zeros(cells)];
    loops.findDips(jobOf({ ...shared, [SweepJob.Dips]: dips, [SweepJob.Sharpness]: sharpness }));
    return { dips: floatsAt(dips, cells).slice(), sharpness: floatsAt(sharpness, cells).slice() };
  });
}
