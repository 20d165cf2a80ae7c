// Splits the disagreements of several maps into each one's own error, with no truth.

/** In log depth. A few wild cells, such as the sky's, count for no more. */
const LARGEST_DIFFERENCE = 0.5;
/** No map is believed to hold less than this share of its smallest disagreement's variance. */
const LEAST_SHARE = 0.1;
/** Models share most of a good map's error, so their own parts differ by a higher power than their whole errors do. */
const POWER = 4;
/** The log of that ratio also grows by this share of the difference in the log odds of being weak. */
const PER_ODDS = 0.6;

export interface Compared {
  /** In log depth, laid over the others. */
  readonly map: Float32Array;
  /** The error that one photo expects of it. */
  readonly expected: number;
  readonly weakOdds: number;
}

/** NaN where they have no cell in common. */
export function meanDifference(a: Float32Array, b: Float32Array): number {
  let [sum, count] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    const difference = Math.abs(a[i] - b[i]);
    if (Number.isNaN(difference)) continue;
    sum += Math.min(difference, LARGEST_DIFFERENCE);
    count++;
  }
  return sum / count;
}

/**
 * Three maps' disagreements fix each one's variance: the three-cornered hat of clock makers. But two weak models that
 * err alike would outvote a good one, and two maps fix nothing, so what one photo expects of each has an equal say.
 */
export function ownVariances(maps: readonly Compared[]): number[] {
  const apart = maps.map((a) => maps.map((b) => meanDifference(a.map, b.map) ** 2));
  const looks = maps.map(({ expected, weakOdds }) => POWER * Math.log(expected) + PER_ODDS * weakOdds);
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return maps.map((_, i) => {
    const others = [...maps.keys()].filter((j) => j !== i);
    const least = LEAST_SHARE * Math.min(...others.map((j) => apart[i][j]));
    const byPhoto = mean(others.map((j) => apart[i][j] / (1 + Math.exp(looks[j] - looks[i]))));
    const hats = others.flatMap((j) =>
      others.filter((k) => k > j).map((k) => (apart[i][j] + apart[i][k] - apart[j][k]) / 2),
    );
    const byHat = hats.length > 0 ? mean(hats) : byPhoto;
    return Math.sqrt(Math.max(byPhoto, least) * Math.max(byHat, least));
  });
}
