// What a picture shows, as plain data. Maps cover the whole photo, each at its own size, and are found by (u, v):
// from 0 to 1 across and down the photo. `sample.ts` reads a paint on the CPU, and `gpu/` draws it.

import type { Rectangle } from "../core/crops.ts";
import type { Photo, Plane, Size } from "../core/depth-map.ts";
import type { Threshold } from "../core/error-field.ts";
import type { Calibration, DepthLimits } from "../core/fit/calibration.ts";
import type { Place } from "../core/places.ts";
import type { ColourScale, Rgb } from "../export/colour-maps.ts";
import type { Camera } from "../geometry/camera.ts";
import type { RayKnots } from "../geometry/rays.ts";
import type { Orbit } from "./orbit.ts";

/** The calibration is applied as the picture is drawn, so a new α or β moves no map to the GPU. */
export interface Depth {
  readonly values: Plane;
  readonly calibration: Calibration;
  /** Without them, the values are shown as they are. */
  readonly limits?: DepthLimits;
  /** A correction: ln(corrected / original). */
  readonly shift?: Plane;
}

/** Only the pixels inside the crop and the limits are scored. */
export interface Truth {
  readonly values: Plane;
  readonly limits: DepthLimits;
  readonly crop: Rectangle;
}

/** The detector's field, already enlarged to the pixels that it is drawn on, and the depth that it describes. */
export interface DrawnField {
  readonly depth: Depth;
  readonly centre: Plane;
  readonly scale: Plane;
}

/** A depth and the lens that give a map its shape in space. */
export interface Relief {
  readonly depth: Depth;
  readonly camera: Camera;
  /** The camera's, where its lens distorts. */
  readonly rays?: RayKnots;
}

export type ErrorUnit = Threshold["unit"];

/** The photo shows under masks, and between the samples of a sparse map. */
export type Paint = { readonly photo?: Photo } & (
  | { readonly kind: "photo" }
  | { readonly kind: "masks"; readonly field: DrawnField; readonly threshold: Threshold; readonly opacity: number }
  | {
      /** The probability of being off by more than the threshold, either way, in percent. */
      readonly kind: "risk";
      readonly field: DrawnField;
      readonly threshold: Threshold;
      readonly scale: ColourScale;
    }
  | {
      readonly kind: "predicted-error";
      readonly field: DrawnField;
      readonly unit: ErrorUnit;
      readonly scale: ColourScale;
    }
  | {
      readonly kind: "true-error";
      readonly depth: Depth;
      readonly truth: Truth;
      readonly unit: ErrorUnit;
      readonly scale: ColourScale;
    }
  | { readonly kind: "true-classes"; readonly depth: Depth; readonly truth: Truth; readonly threshold: Threshold }
  | { readonly kind: "depth"; readonly depth: Depth; readonly scale: ColourScale }
  | {
      /** |other's error| − |depth's error|: above 0 where `depth` is closer. */
      readonly kind: "closer";
      readonly depth: Depth;
      readonly other: Depth;
      readonly truth: Truth;
      readonly unit: ErrorUnit;
      readonly scale: ColourScale;
    }
  | { readonly kind: "normals"; readonly relief: Relief }
  | { readonly kind: "flying"; readonly relief: Relief }
  | {
      readonly kind: "relit";
      readonly relief: Relief;
      /** In the middle it shines from the camera, and toward the rim ever more from that side. */
      readonly light: Place;
      /** In plain grey, and not in the photo's colours. */
      readonly clay: boolean;
    }
  | { readonly kind: "source"; readonly source: Plane }
);

export type PaintOf<Kind extends Paint["kind"]> = Extract<Paint, { kind: Kind }>;

/** Where the whole photo lies in a pane, in the pane's pixels. */
export interface PhotoBox extends Size {
  readonly left: number;
  readonly top: number;
}

export interface Cloud extends Relief {
  /** The depth of the point that the orbit turns about. */
  readonly pivot: number;
  readonly orbit: Orbit;
}

/** Sizes are in CSS pixels. */
export type Picture = { readonly paint: Paint; readonly size: Size; readonly pixelRatio: number } & (
  | { readonly placement: PhotoBox }
  | { readonly cloud: Cloud }
);

export const OUT_OF_RANGE: Rgb = [226, 44, 190];
export const FLYING: Rgb = [255, 48, 96];
export const FROM_SENSOR: Rgb = [27, 120, 104];
export const FROM_PREDICTION: Rgb = [204, 178, 232];

/** Equal in every number, and made of the very same maps: their pixels are not compared. */
export function samePicture(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isRecord(a) || !isRecord(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => samePicture(a[key], b[key]));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
}
