// The file that `calibrate --save` and the page write, and that `--adapt` and the page load.
import { z } from "zod";
import { InputError } from "../depth/input-error.ts";
import type { Source } from "../formats/source.ts";
import { SPACES } from "./calibration.ts";
import { FIT_METHODS } from "./fit.ts";

const FORMAT_VERSION = 1;
const MAX_BYTES = 16 * 2 ** 20;

const savedFit = z.object({
  alpha: z.number().positive("must be above 0, or near and far would swap"),
  beta: z.number(),
  space: z.enum(SPACES),
  holds: z.enum(SPACES),
  /** "none" keeps the prediction as it is; "manual" was set in the page. */
  fit: z.enum([...FIT_METHODS, "none", "manual"]),
  /** How the stored values were read before α and β. */
  prediction: z.object({
    kind: z.enum(["metric", "relative", "inverse", "disparity"]),
    /** Stored values per metre. */
    unit: z.number().positive(),
    unitAssumed: z.boolean(),
  }),
  frames: z.array(z.string()),
  /** The detector's fit to the calibrated prediction. */
  adaptation: z
    .object({ detector: z.string(), frames: z.number(), centre: z.array(z.number()), scale: z.array(z.number()) })
    .optional(),
});

/** It is a `Calibration` too. */
export type SavedFit = z.infer<typeof savedFit>;

export function savedFitText(fit: SavedFit): string {
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...savedFit.parse(fit) }, null, 2)}\n`;
}

export async function readSavedFit(source: Source): Promise<SavedFit> {
  const refusal = (cause: string) => new InputError(`${source.path}: ${cause}`);
  if (source.size > MAX_BYTES) throw refusal("This is too large to be a saved fit.");
  const text = new TextDecoder().decode(await source.read(0, source.size));
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw refusal(`This is not a saved fit, since it is not JSON in UTF-8 (${(error as Error).message}).`);
  }
  const version = z.object({ formatVersion: z.number() }).safeParse(content).data?.formatVersion;
  if (version === undefined) throw refusal("This is not a saved fit, since it has no formatVersion.");
  if (version !== FORMAT_VERSION) {
    throw refusal(`This fit has formatVersion ${version}, and this program reads ${FORMAT_VERSION}.`);
  }
  const parsed = savedFit.safeParse(content);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw refusal(`This is not a usable saved fit (${path.join(".")}: ${message}).`);
}
