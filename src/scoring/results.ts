// What a run over a set leaves behind. Every figure of a set is derived from these rows, so shards merge exactly.
// Import only types from here in code that `evaluate` loads: zod would add a tenth to its time.
import { z } from "zod";
import { CROPS } from "../core/crops.ts";
import type { Threshold } from "../core/error-field.ts";
import { type Calibration, SPACES } from "../core/fit/calibration.ts";
import { ALIGNMENTS, type Protocol } from "../core/protocol.ts";
import type { Source } from "../formats/source.ts";
import { readJson } from "../formats/text.ts";
import { basisSchema } from "../verdict/types.ts";
import { EXTRA_KEYS, METRIC_KEYS } from "./metrics.ts";

export const RESULTS_VERSION = 1;

const oneKeyOf = <Key extends string>(record: Record<Key, unknown>) => z.enum(Object.keys(record) as Key[]);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();
const number = z.number();
const count = z.int().nonnegative();

export const alignmentSchema = oneKeyOf(ALIGNMENTS);
// The types of core/ load with no zod, so each schema of one is held to it.
export const calibrationSchema = z.object({
  alpha: number.positive("must be above 0, or near and far would swap"),
  beta: number,
  space: z.enum(SPACES),
  holds: z.enum(SPACES),
}) satisfies z.ZodType<Calibration>;
export const protocolSchema = z.object({
  minDepth: number,
  maxDepth: number,
  crop: oneKeyOf(CROPS),
  between: z
    .tuple([number.nonnegative(), number])
    .refine(([near, far]) => near < far, "must go from near to far")
    .readonly()
    .optional(),
  mask: z.enum(["inside", "outside"]).optional(),
  metrics: z.literal("all").optional(),
  tooFar: z.object({ within: number.positive(), by: number.nonnegative() }).optional(),
}) satisfies z.ZodType<Protocol>;
const threshold = z.object({ value: number, unit: z.enum(["metres", "percent"]) }) satisfies z.ZodType<Threshold>;

export const sensorUseSchema = z.enum(["fit", "fuse"]);

const shapeOf = <Key extends string, Value>(keys: readonly Key[], value: Value) =>
  Object.fromEntries(keys.map((key) => [key, value])) as Record<Key, Value>;
const score = z.object({
  ...shapeOf(METRIC_KEYS, number),
  ...shapeOf(EXTRA_KEYS, number.optional()),
  /** How many were scored. */
  pixels: count,
  /** How many of them lay outside the depth range, after alignment, and were clamped to it. */
  clamped: count,
  fit: calibrationSchema.optional(),
});

const row = z.object({
  name: z.string(),
  /** The frame's position in the whole set, from 0. */
  index: count,
});

const run = z.object({
  /** The whole set's, whatever the shard. */
  frameCount: count,
  /** Part `index` of `count`, from 1. */
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }).optional(),
  /** Which pixels are scored, where there is truth. */
  protocol: protocolSchema,
  /** Sentences on how the stored values were read: units, kinds and chosen arrays. */
  readings: list(z.string()),
  skipped: list(row.extend({ reason: z.string() })),
  /** How many frames, or rows of a split list, have no truth. That is no failure. */
  withoutTruth: count,
  /** The whole set's files that belong to no frame. With `lostFrame`, a frame that should have been scored was not. */
  unpaired: list(z.object({ path: z.string(), reason: z.string(), lostFrame: z.boolean() })),
});

/** Every model has the same frames. */
const modelScores = z.object({
  model: z.string(),
  align: alignmentSchema,
  /** The saved fit that took the values to metres. */
  calibration: calibrationSchema.optional(),
  /** What each frame's sensor did to the prediction before it was scored. */
  sensor: sensorUseSchema.optional(),
  frames: list(row.extend(score.shape)),
});
const evaluation = run.extend({
  command: z.literal("evaluate"),
  /** Present where a sensor's confident pixels stand in for the truth. */
  reference: z.literal("sensor").optional(),
  /** The frames whose truth lies wholly outside the mask or the band of distances. That is no failure. */
  outside: list(row).optional(),
  models: z.array(modelScores).min(1).readonly(),
});

const verdictSettings = z.object({
  /** The depth model that was judged. Files from version 0.1.0 do not name it. */
  model: z.string().optional(),
  /** Names the weights. */
  detector: z.string(),
  mode: z.enum(["metric", "shape-only"]),
  /** How the prediction is fitted to the truth for its scores. It never changes an output. */
  align: alignmentSchema,
  /** Applied before anything else, from a saved fit. */
  calibration: calibrationSchema.optional(),
});

/** Pixels of one error class: flagged as it, truly in it, and both. */
const classCounts = z.object({ flagged: count, actual: count, hits: count });
const confusion = z.object({ pixels: count, under: classCounts, over: classCounts });

const expected = {
  /** The AbsRel that the detector expects of the prediction, with no truth. */
  predictedAbsRel: number.optional(),
  /** For a map that is judged in metres, the same with its scale taken as right. */
  predictedShapeAbsRel: number.optional(),
};

export const detectedFrameSchema = row.extend({
  flagged: z.object({ under: number, over: number }),
  /** All five classes. Files from version 0.1.0 have only `flagged`. */
  shares: z.object({ under: number, over: number, doubtful: number, cannotTell: number, right: number }).optional(),
  scale: z
    .object({ low: number, likeliest: number, high: number, restsOn: z.string(), statement: z.string() })
    .optional(),
  ...expected,
  /** What the detector expects of the metric `tooFar`, where the protocol asks for it. */
  predictedTooFar: number.optional(),
  evidence: basisSchema,
  scores: z.object({ metrics: score, confusion, ause: number, aurg: number }).optional(),
});

const detections = run.extend({
  command: z.literal("detect"),
  ...verdictSettings.shape,
  threshold,
  frames: list(detectedFrameSchema),
});

export const correctedFrameSchema = row.extend({
  /** How many ran before nothing moved. */
  iterations: count,
  /** Where the evidence supported no move: sentences that say so, and name what would help. */
  unmoved: z.string().optional(),
  /** Whether the corrected map is in metres, as measured depth makes any map. Version 0.1.0 does not say. */
  inMetres: z.boolean().optional(),
  ...expected,
  evidence: basisSchema,
  scores: z.object({ before: score, after: score }).optional(),
});

const corrections = run.extend({
  command: z.literal("correct"),
  ...verdictSettings.shape,
  iterations: count,
  frames: list(correctedFrameSchema),
});

const results = z.discriminatedUnion("command", [evaluation, detections, corrections]);

export type FrameScore = z.infer<typeof score>;
/** Counts add up, so a set's scores are pooled over its pixels. */
export type Confusion = z.infer<typeof confusion>;
export type Shard = NonNullable<Run["shard"]>;
export type Row = z.infer<typeof row>;
export type Run = z.infer<typeof run>;
export type SkippedRow = Run["skipped"][number];
export type UnpairedFile = Run["unpaired"][number];
export type ModelScores = z.infer<typeof modelScores>;
export type Evaluation = z.infer<typeof evaluation>;
export type VerdictSettings = z.infer<typeof verdictSettings>;
export type DetectedFrame = z.infer<typeof detectedFrameSchema>;
export type Detections = z.infer<typeof detections>;
export type CorrectedFrame = z.infer<typeof correctedFrameSchema>;
export type Corrections = z.infer<typeof corrections>;
export type Results = z.infer<typeof results>;

/** In a file, one model's results stand at the top level, and several models' in a list. */
const resultsFile = z
  .looseObject({ formatVersion: z.literal(RESULTS_VERSION, `this program reads version ${RESULTS_VERSION}`) })
  .transform(({ models, ...content }): unknown => {
    const each: unknown[] = Array.isArray(models) ? models : [content];
    if (content.command === "evaluate") return [{ ...content, models: each }];
    return each.map((own) => Object.assign({}, content, own));
  })
  .pipe(z.array(results).min(1));

/** Reads back the runs that `resultsJson` wrote. Means and other derived figures are dropped, and worked out again. */
export function readResults(source: Source): Promise<Results[]> {
  return readJson(source, resultsFile);
}
