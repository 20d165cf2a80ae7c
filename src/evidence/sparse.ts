// A reconstruction's sparse points as evidence. They have no unit, so they speak of the shape alone.
import { median } from "../core/median.ts";
import { cellAt } from "../core/places.ts";
import { mix } from "../core/ramp.ts";
import { boxMean } from "../geometry/sweep/cell-filters.ts";
import type { Inquiry, Said, SoFar } from "./evidence.ts";
import { shapeOf, updateBy } from "./points/update.ts";

/** Fewer would not tell their own scale from the map's errors. */
const FEWEST_POINTS = 12;
/** In log depth, of a point that two photos saw. */
const PAIR_SPREAD = 0.04;
/** In cells, each way. */
const EDGE_REACH = 1;
/** Within so many cells, so many points give half of the move. */
const SUPPORT = { reach: 8, points: 0.5 };

export async function sparseEvidence(inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined> {
  // The views have then drawn more from the same photos, and these points would count them twice.
  if (soFar.found?.views?.used.length) return undefined;
  const { view, prediction, known } = inquiry;
  const { width, data } = prediction;
  // Of a cell's points, the one that most photos saw.
  const byCell = new Map(
    view.sparse?.toSorted((a, b) => a.photos - b.photos).map((one) => [cellAt(prediction, one), one]),
  );
  const seen = [...byCell].filter(([cell]) => !Number.isNaN(known.data[cell]));
  if (seen.length < FEWEST_POINTS) return undefined;

  const believed = (cell: number) => data[cell] + soFar.shape.centre[cell];
  const unit = Math.exp(median(Float32Array.from(seen, ([cell, { depth }]) => believed(cell) - Math.log(depth))));
  const points = seen.map(([cell, { u, v, depth, photos }]) => {
    // Features gather on edges, where a point may belong to either side.
    const steps = [EDGE_REACH, EDGE_REACH * width].map((gap) => Math.abs(data[cell + gap] - data[cell - gap]) || 0);
    return { u, v, metres: unit * depth, variance: PAIR_SPREAD ** 2 / (photos - 1) + Math.max(...steps) ** 2 };
  });
  const update = updateBy(points, inquiry, soFar);
  const found = shapeOf(update, inquiry, 0).shape;
  const before = soFar.shape;
  const moves = found.centre.map((centre, i) => centre - before.centre[i]);
  const shared = median(Float32Array.from(seen, ([cell]) => moves[cell]));
  // Points crowd where there is texture, and say little of a blank wall far from them.
  const marks = data.map((_, cell) => Number(byCell.has(cell)));
  const half = SUPPORT.points / (2 * SUPPORT.reach + 1) ** 2;
  const density = boxMean(boxMean(marks, prediction, SUPPORT.reach), prediction, SUPPORT.reach);
  const shares = density.map((near) => Math.max(near, 0) / (Math.max(near, 0) + half));
  const centre = before.centre.map((own, i) => own + shares[i] * (moves[i] - shared));
  const whole = median(centre);
  const scale = before.scale.map((own, i) => mix(own, found.scale[i], shares[i]));
  const shape = { ...found, centre: centre.map((own) => own - whole), scale };
  return { evidence: { shape, scale: soFar.scale }, found: { sparsePoints: update.count - update.setAside.length } };
}
