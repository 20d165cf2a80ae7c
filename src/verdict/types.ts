// What goes into a detector, and what comes out.
import * as z from "zod/mini";
import type { DepthMap } from "../core/depth-map.ts";
import type { ErrorField } from "../core/error-field.ts";
import type { ShapeAlignment } from "../core/fit/shape-alignment.ts";
import type { Findings } from "../evidence/evidence.ts";
import type { View } from "../evidence/view.ts";
import type { Abilities, Adaptation } from "./abilities.ts";
import type { ScaleVerdict } from "./scale.ts";

export type { Adaptation, View };

export interface DetectRequest {
  /** Its prediction has been calibrated already. */
  readonly view: View & { readonly prediction: DepthMap };
  /** The likeliest to help come first. */
  readonly partners?: readonly View[];
  /** How many of the partners to use at most. The detector chooses among the rest. */
  readonly mostPartners?: number;
  /**
   * Judge the shape alone. The predictions then hold their own values, in any unit: "depth" grows with distance
   * and "inverse" shrinks with it. Otherwise they are in metres.
   */
  readonly shapeOnly?: "depth" | "inverse";
  readonly adaptation?: Adaptation;
}

export const basisSchema = z.object({
  views: z.enum(["one photo", "unposed views", "posed views"]),
  partners: z.array(z.string()),
  adapted: z.boolean(),
  /** Sentences for the user, such as why a partner was set aside. */
  notes: z.array(z.string()),
  /** Whether the scene and the lens are like those that the second opinion knows. If not, it counts for little. */
  familiar: z.optional(z.boolean()),
  /** "strong" where the map looks at least as good as the second opinion, so that one photo gives no direction. */
  map: z.optional(z.enum(["strong", "weak"])),
  /** How many measured points count, of which a dense sensor gives one for each cell, and how many were set aside. */
  points: z.optional(z.object({ used: z.number(), setAside: z.number() })),
  /** How many points of a reconstruction count. They tell of the shape alone. */
  sparsePoints: z.optional(z.number()),
  /** The other models whose maps count. */
  models: z.optional(z.array(z.string())),
});

/** What a verdict rests on. */
export type Basis = z.infer<typeof basisSchema>;

export interface Detection extends Findings {
  /** The whole error: in metres its scale and its shape together, and otherwise its shape. */
  readonly field: ErrorField;
  /** Only where metres were judged, and by weights that judge the scale apart. */
  readonly scale?: ScaleVerdict;
  /** In metres, on a small grid. The paper's configuration has none. */
  readonly secondOpinion?: DepthMap;
  /** In shape-only mode, the field describes `alignedDepth(prediction, alignment)` and not the stored values. */
  readonly alignment?: ShapeAlignment;
  readonly evidence: Basis;
  readonly milliseconds: number;
}

/** One iteration of DECN. It is small, so all of them can be kept; `correctedDepth` applies one to the prediction. */
export interface CorrectionStep {
  /** 0 is the original. */
  readonly iteration: number;
  /** ln(corrected / original), on the detection's grid. */
  readonly shift: Float32Array;
  /** The errors that remain after the shift. */
  readonly detection: Detection;
  /** The share of pixels that the loop still flags. */
  readonly flagged: number;
}

export interface Detector {
  /** Names the weights: results are reused only for the same one. */
  readonly id: string;
  readonly abilities: Abilities;
  /** Depth from the photo alone, on a small grid. The photo's features are kept for `detect`. The paper's has none. */
  secondOpinion(view: View): Promise<DepthMap | undefined>;
  detect(request: DetectRequest, signal?: AbortSignal): Promise<Detection>;
  /** Yields the original and then each iteration, and stops early when nothing moves. */
  correct(request: DetectRequest, iterations: number, signal?: AbortSignal): AsyncIterable<CorrectionStep>;
  /** Fits the detector to the model that made these predictions. */
  adapt(frames: AsyncIterable<{ request: DetectRequest; truth: DepthMap }>, signal?: AbortSignal): Promise<Adaptation>;
  dispose(): void;
}
