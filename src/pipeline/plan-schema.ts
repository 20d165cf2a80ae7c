// The shape of a plan. It stands apart from plan.ts so that a command which checks nothing need not load zod.
import { z } from "zod";
import { adaptationSchema } from "../calibration/saved-fit.ts";
import { SPLITS } from "../calibration/study/splits.ts";
import { SPACES } from "../core/fit/calibration.ts";
import { FIT_METHODS } from "../core/fit/fit.ts";
import type { FrameOptions } from "../dataset/options.ts";
import { MAP_FORMATS } from "../export/map-formats.ts";
import { alignmentSchema, calibrationSchema, protocolSchema, sensorUseSchema } from "../scoring/results.ts";

const positive = z.number().positive();
const share = z.number().min(0).max(1);

const modelPlanSchema = z.strictObject({
  /** How each frame is fitted to its own truth, for scores alone. Left out, `alignmentFor` decides. */
  align: alignmentSchema.optional(),
  /** Takes the model's values to metres, before anything else. */
  calibration: calibrationSchema.optional(),
  adaptation: adaptationSchema.optional(),
  /** For a set's scores: each frame is first fitted to its sensor, or fused with it, as `fuse` would do. */
  sensor: sensorUseSchema.optional(),
});

/** One entry for each source of evidence that has options. All of it is part of a detection's key. */
const evidenceSchema = z.strictObject({
  views: z
    .strictObject({
      /** The most photos, with the frame's own. Left out, it is 2 with a named partner, and otherwise 5. */
      count: z.int().positive(),
      /** A chosen partner for a frame, both by name. */
      partners: z.record(z.string(), z.string()),
      /** Gives a frame with no pose and its first partner their cameras. */
      stereo: z.strictObject({
        focal: z.number(),
        baseline: z.number(),
        partnerSide: z.enum(["left", "right"]),
        disparityOffset: z.number().optional(),
      }),
    })
    .partial()
    .optional(),
  points: z
    .strictObject({
      /** Distances by the frame's name. Even an empty list asks where to measure next. */
      typed: z.record(z.string(), z.array(z.strictObject({ u: share, v: share, metres: positive })).readonly()),
      /** Whether a frame's sensor counts, as it does by default. Its gate is `fitting.minConfidence`. */
      sensor: z.boolean(),
    })
    .partial()
    .optional(),
  /** The models whose maps count as evidence about the others. Left out, all do. */
  models: z.strictObject({ use: z.array(z.string()).readonly().optional() }).optional(),
});

const fittingSchema = z.strictObject({
  /** Left out, it is the truth where any frame has one, and otherwise the sensor. */
  reference: z.enum(["truth", "sensor"]),
  /** Left out, it is whichever the prediction holds. */
  space: z.enum(SPACES),
  method: z.enum(FIT_METHODS),
  split: z.enum(SPLITS),
  /** The sensor counts where its confidence is at least this good: for fits, for fusion and as evidence. */
  minConfidence: z.number(),
  /** Whether fusion scales the filling to meet each gap's rim, as it does by default. */
  blend: z.boolean(),
});

/** How maps are written. No score or verdict depends on it. */
const outputSchema = z.strictObject({
  format: z.enum(MAP_FORMATS),
  /** A PNG's stored values per metre. */
  unit: positive,
  /** No side of a map has more pixels than this. */
  longest: z.int().positive(),
  /** The map takes the photo's size and edges, and loses the bands of 8 bits. */
  enlarge: z.boolean(),
  /** A correction also gives a textured GLB, and a PNG of its normals. */
  mesh: z.boolean(),
  normals: z.boolean(),
});

export const planSchema = z.strictObject({
  /** What the stored values mean. */
  options: z.custom<FrameOptions>((value) => typeof value === "object" && value !== null),
  everyModel: modelPlanSchema,
  /** By the model's name, on top of `everyModel`. */
  models: z.record(z.string(), modelPlanSchema),
  evidence: evidenceSchema,
  thresholds: z.strictObject({ metres: positive, percent: positive }).partial(),
  iterations: z.int().nonnegative(),
  protocol: protocolSchema,
  fitting: fittingSchema.partial(),
  output: outputSchema.partial().optional(),
});

/** All that the user asked for, as plain data. */
export type Plan = z.infer<typeof planSchema>;
export type ModelPlan = z.infer<typeof modelPlanSchema>;
export type MapOutput = NonNullable<Plan["output"]>;
