// What manifest.json holds for the default detector, in both formats.
import * as z from "zod/mini";
import { commonManifestSchema } from "../model-files.ts";
import { photoEncoderSchema } from "../photo-encoder.ts";

const count = z.int().check(z.positive());
const spread = z.number().check(z.positive());
/** Something goes from 0 at the first value to 1 at the second. */
const ramp = z.tuple([z.number(), z.number()]).check(z.refine(([from, to]) => from < to, "it must rise"));

/** How far one photo is believed. models/dedn/trust.py chooses these, and gives their reasons. Spreads are in log depth. */
const trustSchema = z.object({
  /** Novelty to strangeness, and then to the point where the second opinion gives no direction. */
  strange: ramp,
  unfamiliar: ramp,
  /** The same for the size of ln(focal length / the usual one), as it is known or as the photo suggests it. */
  unfamiliarLens: ramp,
  /** A lens that the photo suggests, to how usual it is. The opinion is corrected for what it has beyond `looksLong`. */
  looksWide: ramp,
  looksLong: z.number(),
  /** Of the second opinion's scale, at the start of `strange`, at its end, and where it is unfamiliar. */
  opinionSpread: z.object({ usual: spread, strange: spread, unfamiliar: spread }),
  /** Of a map's own scale: a current model's, a dated one's over its shape's error, and that of a map that is quite off. */
  mapSpread: z.object({ current: spread, dated: spread, off: spread }),
  offShare: z.number().check(z.gt(0), z.lt(1)),
  /** Each factor of e by which a map's edges are wider than `usual`, in half cells, adds `weight` to its log odds of being weak. */
  edges: z.object({ usual: spread, weight: z.number() }),
  /** The same for its distance from the second opinion, within limits. The judge's own log odds count by `judgeWeight`. */
  disagreement: z.object({ usual: spread, least: spread, most: spread, weight: z.number() }),
  judgeWeight: z.number(),
  /** Log odds that a map is weak, to the share of a direction that it gets. */
  weak: ramp,
  /** What makes a map a middling model's: its narrow edges, the judge's log odds that it is dated, and that distance. */
  middling: z.object({ edges: z.number(), judge: z.number(), disagreement: z.number() }),
  /** Their sum, to how far its spread is a weak map's. */
  doubted: ramp,
  /** The judge's own log odds, to the share of a direction that a map gets whatever its edges. */
  plainlyWeak: ramp,
  /** The log odds that it is dated, to how far it counts as such, and to how far its scale does. */
  dated: ramp,
  plainlyDated: ramp,
  /** The probability that its scale is quite off, to the share of a direction that the scale gets. */
  off: ramp,
  /** A good map's median risk is drawn toward `usual`, by this share of the way in its log. */
  level: z.object({ usual: spread, pull: z.number() }),
  /** What a good map's risk gains: a logistic scale in an unfamiliar scene, and a power of the gap in a familiar one. */
  unfamiliarRisk: z.number(),
  gapRisk: z.number(),
  /** What a weak map's risk gains, for the errors that it shares with the second opinion, and a factor on its direction. */
  weakRisk: z.number(),
  follow: z.number(),
});

const backboneSchema = z.extend(commonManifestSchema, {
  /** About how many patches the photo encoder sees. */
  tokens: count.check(z.gte(4), z.lte(4096)),
  heads: count,
  photoEncoder: photoEncoderSchema,
});

const firstSchema = z.extend(backboneSchema, { formatVersion: z.literal(1) });
const currentSchema = z.extend(backboneSchema, {
  formatVersion: z.literal(2),
  trust: trustSchema,
  /** Weights that these carry along, so that the fits which were made with them keep their meaning. */
  firstRelease: z.optional(firstSchema),
});

export const manifestSchema = z.discriminatedUnion("formatVersion", [firstSchema, currentSchema]);

export type Trust = z.infer<typeof trustSchema>;
export type BackboneManifest = z.infer<typeof backboneSchema>;
export type Manifest = z.infer<typeof currentSchema>;
