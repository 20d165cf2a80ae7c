// Scores a large map straight from its file and its truth's. Whole maps would take twice as long, in passing through memory.
import { sameSize } from "../core/depth-map.ts";
import { extentOf } from "../core/fit/pairs.ts";
import type { LoadedFrame, LoadedMap } from "../dataset/loaded-frame.ts";
import { convert } from "../dataset/meaning/interpret.ts";
import { partsOf, wholeOf } from "../formats/large-map.ts";
import { metricsOfParts } from "../scoring/metrics.ts";
import { type FrameScore, isRangeAlone } from "../scoring/score-frame.ts";
import { modelPlan, type Plan } from "./plan.ts";

/** Whether the plan scores one model's values as they are. */
export function scoresAsStored(models: readonly string[], plan: Plan): boolean {
  const { align = "none", calibration, sensor } = modelPlan(plan, models[0]);
  return models.length === 1 && align === "none" && !calibration && !sensor && isRangeAlone(plan.protocol);
}

/** For such a plan, and a frame that was peeked at. Undefined where its whole maps might be read or scored otherwise. */
export function scoreInParts({ predictions: [map], truth }: LoadedFrame, { protocol }: Plan): FrameScore | undefined {
  const [own, real] = [map, truth].map((one) => (one && isPlain(one) ? wholeOf(one.stored) : undefined));
  if (!truth || !own || !real || !sameSize(own, real)) return undefined;
  // Values that all lie below 1, or some of which are negative, may be no distances.
  if (!(extentOf(map.depth.data)[1] * map.reading.unit > 1)) return undefined;
  let hasNegatives = false;
  const inMetres = ({ stored, reading }: LoadedMap, values: Float32Array) =>
    convert({ ...stored, values, isSpare: true }, reading).data;
  const pairs = function* () {
    const references = partsOf(real);
    for (const values of partsOf(own)) {
      hasNegatives = extentOf(values)[0] < 0;
      const reference = references.next().value;
      if (hasNegatives || !reference) return;
      yield [inMetres(map, values), inMetres(truth, reference)] as const;
    }
  };
  const scored = metricsOfParts(pairs(), protocol.minDepth, protocol.maxDepth);
  return scored && !hasNegatives ? { ...scored.metrics, pixels: scored.pixels, clamped: scored.clamped } : undefined;
}

function isPlain({ reading: { kind, reversed, steps } }: LoadedMap): boolean {
  return kind === "metric" && !reversed && !steps;
}
