// The share of what is near that a map puts too far, which is the error that makes a robot collide.
import type { DepthMap } from "../core/depth-map.ts";
import type { ErrorField } from "../core/error-field.ts";
import { centreOf, valueAt } from "../core/places.ts";
import type { Protocol } from "../core/protocol.ts";

export type TooFarRule = NonNullable<Protocol["tooFar"]>;

/** Where less of a frame than this is expected to be near, the ratio would rest on the far ends of the distributions. */
const LEAST_NEAR_SHARE = 0.01;

export function describeTooFar({ within, by }: TooFarRule): string {
  return `Too far is the share of what lies within ${within} m that is predicted more than ${by} m too far, or not at all.`;
}

/** A missing prediction counts, since a robot sees no obstacle there. Undefined where no truth is that near. */
export function tooFarShare(prediction: DepthMap, truth: DepthMap, { within, by }: TooFarRule): number | undefined {
  const reach = Math.fround(within);
  let [near, tooFar] = [0, 0];
  for (let i = 0; i < truth.data.length; i++) {
    if (!(truth.data[i] <= reach)) continue;
    near++;
    if (!(prediction.data[i] <= Math.fround(truth.data[i] + by))) tooFar++;
  }
  return near > 0 ? tooFar / near : undefined;
}

/** What a verdict in metres expects that share to be, on the pixels that have a prediction. */
export function expectedTooFar(field: ErrorField, judged: DepthMap, { within, by }: TooFarRule): number | undefined {
  let [cells, near, tooFar] = [0, 0, 0];
  for (const [i, centre] of field.centre.entries()) {
    const depth = valueAt(judged, centreOf(field, i));
    if (!(depth > 0)) continue;
    const nearerThan = (metres: number) =>
      metres > 0 ? 1 / (1 + Math.exp((centre - Math.log(metres / depth)) / field.scale[i])) : 0;
    cells++;
    near += nearerThan(within);
    tooFar += nearerThan(Math.min(within, depth - by));
  }
  return near > LEAST_NEAR_SHARE * cells ? tooFar / near : undefined;
}
