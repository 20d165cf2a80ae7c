// What the line under the panes says about one point.

import type { Place } from "../../core/places.ts";
import type { LoadedMap } from "../../dataset/loaded-frame.ts";
import { CLASS_NAMES, classOf, ErrorClass } from "../../verdict/classes.ts";
import {
  depthAt,
  nearest,
  pixelAt,
  predictedErrorAt,
  probabilitiesAt,
  shownPoint,
  trueErrorAt,
} from "../../viewer/sample.ts";
import { reachOf } from "../../viewer/sparse.ts";
import { formatShare } from "../controls/format.ts";
import { formatValue, type Look, predictedUnit, UNIT_SIGNS } from "./content.ts";
import { scoredDepth } from "./frame-maps.ts";

export interface Readout {
  readonly label: string;
  readonly value: string;
  /** In brackets after the value. */
  readonly note?: string;
  readonly tone?: "near" | "far" | "doubtful";
}

const metres = (value: number) => (Number.isNaN(value) ? "missing" : `${formatValue(value)} m`);

/** The file's own number: an integer in full, and a float to the digits that it has. */
function storedAt({ stored }: LoadedMap, point: Place): string {
  const { x, y } = pixelAt(stored, point);
  const value = stored.values[y * stored.width + x];
  if (Number.isNaN(value)) return "no number stored";
  return `stored ${Number.isInteger(value) ? value : Number(value.toPrecision(7))}`.replace("-", "−");
}

export function readoutsAt(look: Look, cursor: Place): Readout[] {
  const { maps, errorUnit } = look;
  const { frame, model, truth, verdict, fusion } = maps;
  // Near a sample of a sparse map, everything is read at that sample, so that no two pixels' values are mixed.
  const sparse = [frame.truth, frame.sensor, model?.map].flatMap((map) =>
    map && reachOf(map.depth) > 0 ? map.depth : [],
  );
  const samples = sparse.map((plane) => ({ plane, at: shownPoint(plane, cursor) }));
  const point = samples.find(({ plane, at }) => !Number.isNaN(nearest(plane, at)))?.at ?? cursor;
  const { x, y } = pixelAt(maps.size, point);
  const readouts: Readout[] = [
    { label: "x", value: String(x) },
    { label: "y", value: String(y) },
  ];
  const error = (value: number, unit = errorUnit) => `${value > 0 ? "+" : ""}${formatValue(value)} ${UNIT_SIGNS[unit]}`;

  if (model) {
    const depth = depthAt(model.depth, point, nearest);
    const value = model.inMetres || Number.isNaN(depth) ? metres(depth) : formatValue(depth);
    readouts.push({ label: "prediction", value, note: storedAt(model.map, point) });
  }
  if (verdict?.correction)
    readouts.push({ label: "corrected", value: metres(depthAt(verdict.correction.after, point)) });
  for (const map of [frame.truth, frame.sensor]) {
    if (!map) continue;
    readouts.push({ label: map.role, value: metres(nearest(map.depth, point)), note: storedAt(map, point) });
  }
  if (fusion) readouts.push({ label: "fused", value: metres(nearest(fusion.depth, point)) });
  if (maps.steady?.found) {
    const { depth, where } = maps.steady.found;
    const value = nearest(depth, point);
    readouts.push({
      label: "steadied",
      value: maps.steady.inMetres || Number.isNaN(value) ? metres(value) : formatValue(value),
    });
    readouts.push({ label: "flicker", value: formatShare(nearest(where, point), 1) });
  }

  const scored = scoredDepth(maps);
  const trueError = truth && scored ? trueErrorAt(scored, truth, errorUnit, point) : Number.NaN;
  if (!Number.isNaN(trueError))
    readouts.push({ label: "true error", value: error(trueError), note: verdict?.trueShape && "aligned" });

  if (!verdict) return readouts;
  const { field } = verdict;
  const { under, over } = probabilitiesAt(field, maps.threshold, point);
  if (Number.isNaN(under)) return readouts;
  readouts.push(classReadout(under, over));
  if (verdict.riskOnly) return readouts;
  const unit = predictedUnit(look);
  readouts.push({ label: "predicted error", value: error(predictedErrorAt(field, unit, point), unit) });
  return readouts;
}

function classReadout(under: number, over: number): Readout {
  const errorClass = classOf(under, over);
  const readout = { label: "", value: CLASS_NAMES[errorClass] };
  if (errorClass === ErrorClass.under) return { ...readout, note: `${formatShare(under)} likely`, tone: "near" };
  if (errorClass === ErrorClass.over) return { ...readout, note: `${formatShare(over)} likely`, tone: "far" };
  const tone = errorClass === ErrorClass.doubtful ? "doubtful" : undefined;
  return { ...readout, note: `${formatShare(under + over)} risk of error`, tone };
}
