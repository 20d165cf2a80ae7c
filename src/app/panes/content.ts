// What a pane shows, as plain data: its pictures, its legend and what they rest on.

import type { Place } from "../../core/places.ts";
import type { ColourScale, Rgb } from "../../export/colour-maps.ts";
import type { Camera } from "../../geometry/camera.ts";
import { rayKnots } from "../../geometry/rays.ts";
import type { Orbit } from "../../viewer/orbit.ts";
import type { Cloud, ErrorUnit, Paint } from "../../viewer/paint.ts";
import type { ViewState } from "../state/view.ts";
import type { FrameMaps } from "./frame-maps.ts";
import type { RangeId } from "./layer-names.ts";
import type { Ranges } from "./ranges.ts";

/** A frame's maps, with the settings that say how to show them. Locked ranges have replaced the frame's own. */
export interface Look
  extends Pick<ViewState, "opacity" | "cloudColour" | "fieldOfView" | "light" | "clay" | "enlarge"> {
  readonly maps: FrameMaps;
  readonly ranges: Ranges;
  readonly errorUnit: ErrorUnit;
}

/** A shape has no error in metres, even beside a true error that has. */
export function predictedUnit({ maps, errorUnit }: Look): ErrorUnit {
  return maps.verdict?.shapeOnly ? "percent" : errorUnit;
}

export interface Bar {
  /** Absent where the scale is fixed. */
  readonly range?: RangeId;
  readonly scale: ColourScale;
  readonly unit: string;
  /** What its two ends mean. */
  readonly ends?: readonly [low: string, high: string];
}

export interface LegendEntry {
  readonly colour: Rgb;
  readonly label: string;
}

export interface Strokes {
  readonly colour: Rgb;
  /** Each is a small ring, with a line to its other end if it has one. */
  readonly marks: readonly { readonly from: Place; readonly to?: Place }[];
}

/** What one pane shows, on the screen or in a figure. */
export interface Content {
  /** Two make a wipe, the first on the left. */
  readonly sides: readonly { readonly paint: Paint; readonly label?: string }[];
  readonly cloud?: Omit<Cloud, "orbit">;
  /** Its colours depend on the camera, which may have been assumed. */
  readonly usesLens?: boolean;
  /** Where in the pane the light is, which a drag then moves. */
  readonly light?: Place;
  /** Lines over a flat picture. */
  readonly strokes?: readonly Strokes[];
  /** In the cloud's own axes and unit. */
  readonly cameras?: readonly { readonly camera: Camera; readonly colour: Rgb }[];
  /** What the colours rest on. It is always shown, so that predicted and true error never pass for each other. */
  readonly basis?: "detector" | "truth";
  /** Whose map it is, where there are several models. */
  readonly model?: string;
  /** What else sets it apart, such as t or an alignment. */
  readonly subject?: string;
  readonly bar?: Bar;
  readonly keys?: readonly LegendEntry[];
  /** The detector has not answered yet. A text names other work that is awaited. */
  readonly waiting?: boolean | string;
}

/** From the usual distance, the cameras would lie outside the picture. */
const STEP_BACK = 1.35;

export function cloudFrom({ cloud, cameras }: Content, orbit: Orbit): Cloud | undefined {
  return (
    cloud && {
      ...cloud,
      rays: rayKnots(cloud.camera),
      orbit: cameras ? { ...orbit, distance: STEP_BACK * orbit.distance } : orbit,
    }
  );
}

/** A narrow pane keeps the second word. */
export const BASIS_LABELS = { detector: ["Detector’s", "estimate"], truth: ["Against", "truth"] } as const;

export const UNIT_SIGNS = { metres: "m", percent: "%" } as const;

/** Three significant digits or more, and a true minus sign. */
export function formatValue(value: number): string {
  const size = Math.abs(value);
  const text = size === 0 || size >= 0.1 ? value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 2) : value.toPrecision(2);
  return text.replace("-", "−");
}

/** As short as the number allows. */
export function formatTick(value: number): string {
  return String(Number(value.toPrecision(5))).replace("-", "−");
}
