// What a source of evidence is asked, and what it answers.

import type { DepthMap, Plane } from "../core/depth-map.ts";
import type { ErrorField } from "../core/error-field.ts";
import type { Place } from "../core/places.ts";
import type { Camera } from "../geometry/camera.ts";
import type { Match } from "../geometry/matching/matches.ts";
import type { Scene } from "../geometry/scene.ts";
import type { Dedn, PhotoFeatures } from "../network/dedn/dedn.ts";
import type { Placed } from "./place.ts";
import type { MeasuredPoint } from "./points/measured.ts";
import type { SecondOpinion } from "./second-opinion.ts";
import type { View } from "./view.ts";

export interface Inquiry extends Placed {
  readonly dedn: Dedn;
  readonly view: View & { readonly prediction: DepthMap };
  readonly features: PhotoFeatures;
  readonly opinion: SecondOpinion;
  readonly scene: Scene;
  /** The photos that may help, and how many of them to use at most. */
  readonly partners: readonly View[];
  readonly mostPartners: number;
  /** The prediction's own values on the verdict's grid. */
  readonly stored: Plane;
  /** The sensor's points and the typed ones. */
  readonly measured?: readonly MeasuredPoint[];
  /** Whether the prediction has no scale of its own, and was laid over the second opinion. */
  readonly laid: boolean;
}

/** What is known when a source is asked. */
export interface SoFar extends Evidence {
  /** By the sources that were asked before. */
  readonly found?: Findings;
  /** From 0 for a map that looks like a current model's, to 1 for a dated one's. */
  readonly dated: number;
  /** As `kindOfMap` gives them. */
  readonly weakOdds: number;
}

/** A normal distribution over the whole frame's ln(truth / prediction). */
export interface ScaleEvidence {
  readonly centre: number;
  readonly spread: number;
  readonly restsOn: "one photo" | "posed views" | "a fit" | "measured depth";
}

/** What one source says of ln(truth / prediction), which is the shape's error plus the scale's. */
export interface Evidence {
  /** On the verdict's grid. */
  readonly shape: ErrorField;
  /** Only from a source that knows the scale. */
  readonly scale?: ScaleEvidence;
}

/** What the sources found that the user may want to see. */
export interface Findings {
  readonly views?: {
    /** Each camera's pose is in this view's coordinates, in the unit of the judged depth. Matches are in the cameras' pixels. */
    readonly used: readonly { name: string; posed: boolean; camera: Camera; matches: readonly Match[] }[];
    readonly setAside: readonly { name: string; reason: string }[];
    /** This view's own, with the focal length that was found. */
    readonly camera?: Camera;
    /** On the verdict's grid: the parallax in pixels, which is 0 where no partner sees the cell. */
    readonly seen?: Plane;
  };
  readonly points?: {
    readonly used: number;
    /** They disagree with the points around them, as on glass or across an edge. */
    readonly setAside: readonly Place[];
    /** The spot whose distance would tell most. */
    readonly next?: Place;
  };
  /** How many of a reconstruction's points count. */
  readonly sparsePoints?: number;
  /** Each other model's share of the consensus. The rest is this map's own, and a repeated map has none. */
  readonly models?: readonly { readonly model: string; readonly share: number }[];
  /** The other models are so much better that they tell which way this map errs. */
  readonly outvoted?: boolean;
}

export interface Said {
  /** What was known so far, updated by this source. Absent where it has nothing to add. */
  readonly evidence?: Evidence;
  /** What it says of the scale by itself, which is fused with the rest. */
  readonly ownScale?: ScaleEvidence;
  readonly found?: Findings;
  /** Sentences for the user. */
  readonly notes?: readonly string[];
}
