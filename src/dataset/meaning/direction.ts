// Which way a prediction's values run. The file does not say, so they are compared with the truth or with the photo.
import type { DepthMap, Photo } from "../../core/depth-map.ts";
import type { Pairs } from "../../core/fit/pairs.ts";
import { median } from "../../core/median.ts";
import { COLOUR_ENDS } from "../../formats/colour-tables.ts";
import type { Camera } from "../../geometry/camera.ts";
import {
  downwardTrend,
  ENOUGH,
  isCalledDisparity,
  medianRatio,
  misfit,
  pairsOf,
  rankCorrelation,
  sampleOf,
  validPairs,
} from "../doubts/samples.ts";
import { isFarOff, type Purpose, turnedOver } from "../doubts/scale.ts";
import { choose, isPainted, type LoadedFrame, type LoadedMap, mapHolds, type Question } from "../loaded-frame.ts";
import { type FrameOptions, type Inferred, type MapOptions, optionsFor } from "../options.ts";
import { fileName } from "../pairing/paths.ts";
import { givenKind } from "./interpret.ts";
import { comesDownTo, signOfRelative, spreadOf } from "./spread.ts";

/** Depth from the photo alone: a detector's `secondOpinion`. */
export type AskSecondOpinion = (view: {
  readonly name: string;
  readonly photoKey: string;
  readonly photo: Photo;
  readonly camera?: Camera;
  readonly focalLength?: number;
}) => Promise<DepthMap | undefined>;

export interface Witnesses {
  readonly secondOpinion?: AskSecondOpinion;
  /** The detector will run, so the photo's opinion costs next to nothing. */
  readonly judged?: boolean;
}

export async function opinionOn({ name, photo, camera }: LoadedFrame, { secondOpinion }: Witnesses) {
  const view = photo && { name, photoKey: photo.key, photo: photo.photo, camera, focalLength: photo.focalLength };
  return view && secondOpinion?.(view);
}

/** What one frame says of one prediction. */
interface Testimony {
  readonly map: LoadedMap;
  readonly witness: Inferred["witness"];
  readonly pairs: Pairs;
  /** Of the map's values with the witness's depth. */
  readonly correlation: number;
  /** Why the values cannot be metres. */
  readonly sign?: string;
  /** They could be, but inverse depth looks more like this. */
  readonly isOdd: boolean;
  /** Above 0 where, of a map and a reference that run against each other, it is the reference that seems to be backwards. */
  readonly blame?: number;
}

const MOST_FRAMES = 3;
/**
 * Rank correlations. On the training scenes, maps of today's models and the truth reach at least 0.82 with the photo's
 * opinion. A weak metric model falls to -0.64 on an odd frame, so what could be metres is turned only by more than that.
 */
const CLEAR = { relative: 0.3, metric: 0.7, atOnce: 0.8, suspect: 0.55 };
/** Values that shrink downwards as plainly as this need no network's word. */
const PLAINLY_DEPTH = -0.4;
/** A picture shows depth, and not the usual inverse depth, where that leaves this share of the misfit or less. Marigold names its own. */
const DEPTH_FITS = { usually: 0.87, marigold: 1.2 };
/**
 * For values that grow with distance: the misfit as depth over that as inverse depth turned over. On the training scenes
 * depth gives at most 1.12, and inverse depth at least 0.84. Raw numbers are seldom turned over, so they need more proof.
 */
const TURNED_OVER = { picture: { unclear: 0.9, clear: 1.15 }, raw: { unclear: 1.05, clear: 1.25 } };

/** Looks at up to three frames, each loaded with nothing inferred. Asks where the direction matters and stays unclear. */
export async function settleDirection(
  frames: readonly (() => Promise<LoadedFrame>)[],
  model: string,
  all: FrameOptions,
  witnesses: Witnesses & Purpose,
): Promise<{ inferred?: Inferred; question?: Question }> {
  const heard: Testimony[] = [];
  for (const load of frames.slice(0, MOST_FRAMES)) {
    const frame = await load();
    const map = frame.predictions.find((prediction) => prediction.model === model);
    if (!map) continue;
    const own = optionsFor(all, map);
    // An alignment in inverse depth does not say which end of a stretched map is the near one.
    const mayBeTurned = own.fitted === "inverse" && own.reversed === undefined && signOf(map) !== undefined;
    const named = givenKind(mayBeTurned ? { ...own, fitted: undefined } : own);
    if (isPainted(map) ? own.reversed !== undefined : named) continue;
    heard.push(await hear(frame, map, all, witnesses));
    if (mayBeTurned && !isPainted(map) && heard[0].correlation <= 0) return {};
    if (heard.length === 1 && heard[0].correlation > CLEAR.atOnce && !heard[0].sign) return {};
    if (isPastOutvoting(heard)) return {};
  }
  if (heard.length === 0) return {};

  const { map, witness } = heard.find(({ pairs }) => pairs.reference.length > 0) ?? heard[0];
  const votes = heard.filter(({ pairs }) => pairs.reference.length > 0);
  const correlation = votes.reduce((sum, vote) => sum + vote.correlation, 0) / Math.max(votes.length, 1);
  const signs = heard.flatMap(({ sign }) => sign ?? []);
  const sign = 2 * signs.length > heard.length ? signs[0] : undefined;
  const isOdd = votes.every((vote) => vote.isOdd || (vote.witness !== "photo" && isFarOff(medianRatio(vote.pairs))));
  const bar = sign || isOdd ? CLEAR.relative : CLEAR.metric;
  const isProven = votes.some(({ pairs }) => pairs.reference.length >= ENOUGH) && Math.abs(correlation) >= bar;

  if (isProven && isPainted(map))
    return { inferred: { witness, ...readPainted(votes, correlation < 0, optionsFor(all, map)) } };
  const own = optionsFor(all, map);
  const growing = sign && correlation >= bar ? readGrowing(votes, isProven, own) : undefined;
  if (growing === "turned" || (growing === "unclear" && own.fitted === "inverse"))
    return { inferred: { witness, kind: "inverse", reversed: true } };
  if (own.fitted === "inverse" && !isPainted(map)) return {};
  if (growing) {
    // Where the map is only scored, the question about its alignment asks the same.
    const isAsked = growing === "unclear" && (witnesses.judged || witnesses.fitsScale);
    return { inferred: { witness, kind: "relative" }, question: isAsked ? askWhetherTurned(map, witness) : undefined };
  }
  // The reference's own question then asks which of the two it is.
  const blame = votes.reduce((sum, vote) => sum + (vote.blame ?? 0), 0);
  if (isProven && correlation < 0 && !sign && blame > 0) return {};
  // The worst frames of a weak metric model run backwards too.
  const isSure = witness === "photo" || sign !== undefined || isOdd || correlation <= -CLEAR.atOnce;
  if (isProven && isSure && correlation < 0) return { inferred: { witness, kind: "inverse" } };
  const seemsReversed = correlation <= -(witness === "photo" ? CLEAR.suspect : bar);
  const matters = witnesses.judged || witnesses.secondOpinion !== undefined;
  if (seemsReversed && witness !== "photo") return { inferred: { witness, kind: "inverse", doubtful: true } };
  return matters && (sign || seemsReversed) ? { question: askWhichWay(map, sign) } : {};
}

/** Whether the values stand as they are, whatever the last frame says. That spares a pass of the network. */
function isPastOutvoting(heard: readonly Testimony[]): boolean {
  const isPlain = heard.every(({ map, sign, pairs }) => !sign && !isPainted(map) && pairs.reference.length > 0);
  const worst = heard.reduce((sum, { correlation }) => sum + correlation, -1) / MOST_FRAMES;
  return heard.length === MOST_FRAMES - 1 && isPlain && worst > -CLEAR.relative;
}

async function hear(
  frame: LoadedFrame,
  map: LoadedMap,
  options: FrameOptions,
  witnesses: Witnesses,
): Promise<Testimony> {
  const { judged } = witnesses;
  const zero = towardZero(map);
  const sign = signOf(map, zero);
  // Depth Anything's demo saves its raw output, a few hundred at most, as 16 bits.
  const isOdd = zero === "sky" || (map.stored.type === "uint16" && median(sampleOf(map.depth).values) < 0.4);
  const testimony = (witness: Testimony["witness"], pairs: Pairs) => {
    return { map, sign, isOdd, witness, pairs, correlation: rankCorrelation(pairs) };
  };
  const reference = frame.truth ?? frame.sensor;
  // Where the reference is called disparity and the prediction is not, it is the reference that runs backwards.
  const isOpen =
    reference && optionsFor(options, reference).disparity === undefined && !/disp/i.test(fileName(map.path));
  const isSound = reference && !(isOpen && isCalledDisparity(reference));
  const measured = isSound
    ? testimony(frame.truth ? "truth" : "sensor", pairsOf(map.depth, reference.depth))
    : undefined;
  // A picture's kind is read from the photo first, so that a verdict is the same with truth and without.
  if (measured && measured.correlation > 0 && !(judged && isPainted(map))) return measured;

  const isWorthAsking = judged || (!measured && (sign !== undefined || downwardTrend(map) > PLAINLY_DEPTH));
  const opinion = isWorthAsking ? await opinionOn(frame, witnesses) : undefined;
  const seen = testimony("photo", opinion ? pairsOf(map.depth, opinion) : validPairs(NOTHING, NOTHING));
  const overrules = isPainted(map) ? Math.abs(seen.correlation) >= CLEAR.relative : seen.correlation > CLEAR.atOnce;
  if (!measured || overrules) return seen;
  return isOpen && !isOdd ? { ...measured, blame: opinion ? seen.correlation : downwardTrend(reference) } : measured;
}

const NOTHING = new Float32Array();

function signOf(map: LoadedMap, zero = towardZero(map)): string | undefined {
  return signOfRelative(map.stored, map.path) ?? (zero === "stretched" ? "its values run down to 0" : undefined);
}

/**
 * How the values come down to 0, which no distance does: "stretched" where that is the end of their range, and "sky"
 * where many pixels lie there, which a sensor's holes do too.
 */
function towardZero({ stored, depth, reading }: LoadedMap): "stretched" | "sky" | undefined {
  const { values } = sampleOf(depth);
  if (values.length < ENOUGH) return undefined;
  const middle = median(values);
  if (!comesDownTo(stored, 0.03 * middle * reading.unit)) return undefined;
  const { min, leastPositive, zeroShare } = spreadOf(stored);
  if (!(min <= 0 || leastPositive / reading.unit < 0.002 * middle)) return undefined;
  const near = depth.data.reduce((count, value) => count + Number(value < middle / 10), 0) / depth.data.length;
  return near > Math.max(zeroShare, 5 / depth.data.length) && zeroShare < 0.02 ? "stretched" : "sky";
}

/** The misfit that the values leave as depth, over that which they leave as inverse depth. */
function misfitRatio(votes: readonly Testimony[], topIsNear: boolean): number {
  const misfitAs = (holds: "depth" | "inverse") =>
    votes.reduce((sum, { pairs: { prediction, reference } }) => {
      const sign = topIsNear === (holds === "inverse") ? 1 : -1;
      return sum + misfit({ prediction: prediction.map((level) => sign * level), reference }, holds);
    }, 0);
  return misfitAs("depth") / misfitAs("inverse");
}

/** Values with no unit that grow with distance are depth, or inverse depth that was turned over, as by 255 - value. */
function readGrowing(votes: readonly Testimony[], isProven: boolean, { fitted, reversed }: MapOptions) {
  const [{ map }] = votes;
  const isNamedDepth = fitted === "depth" || /depth_(npy|bw)\/|metric\.bin$/.test(map.path);
  if (!isProven || isNamedDepth || reversed !== undefined) return "depth";
  const { unclear, clear } = TURNED_OVER[map.stored.picture ? "picture" : "raw"];
  const ratio = misfitRatio(votes, false);
  return ratio > clear ? "turned" : ratio > unclear ? "unclear" : "depth";
}

function askWhetherTurned(map: LoadedMap, witness: Testimony["witness"]): Question {
  const way = map.stored.picture ? "black is near" : "larger is farther";
  return {
    role: map.role,
    model: map.model,
    topic: "kind",
    evidence: `${map.path}: ${way}, but the ${witness} does not show whether it holds depth, or inverse depth that was turned over.`,
    choices: [
      choose(map, "kind", "relative", "It is relative depth, as from Marigold or a metric model"),
      turnedOver(choose(map, "kind", "inverse", "It is inverse depth, as from Depth Anything or MiDaS")),
    ],
  };
}

/** Either end of a colour map may be the near one, of depth or of inverse depth. */
function readPainted(votes: readonly Testimony[], topIsNear: boolean, options: MapOptions) {
  const share = DEPTH_FITS[/(pred|depth)_colored\.png$/.test(votes[0].map.path) ? "marigold" : "usually"];
  const isDepth = options.fitted ? options.fitted === "depth" : misfitRatio(votes, topIsNear) < share;
  const kind = givenKind(options) ?? (isDepth && !topIsNear ? "relative" : "inverse");
  return { kind, reversed: topIsNear === (kind === "relative" || kind === "metric") };
}

function askWhichWay(map: LoadedMap, sign: string | undefined): Question {
  const slot = { role: map.role, model: map.model };
  const ends = COLOUR_ENDS[map.stored.picture?.colourMap ?? "grey"];
  const [low, high] = map.stored.picture
    ? ends.map((end) => `${capital(end)} is near`)
    : ["Larger is farther", "Larger is nearer"];
  const seen = sign ? `${sign}, so it is not in metres` : "it is mostly large where the photo looks near";
  const evidence = `${map.path}: ${seen}, and it is unclear which way it runs.`;
  if (isPainted(map)) {
    const labels = mapHolds(map) === "inverse" ? [high, low] : [low, high];
    return {
      ...slot,
      topic: "reversed",
      evidence,
      choices: labels.map((label, i) => choose(slot, "reversed", i > 0, label)),
    };
  }
  const choices = [
    choose(slot, "kind", "inverse", `${high}: it is inverse depth`),
    choose(slot, "kind", "relative", `${low}: it is relative depth`),
    turnedOver(choose(slot, "kind", "inverse", `${low}: it is inverse depth`)),
    ...(map.stored.picture ? [] : [choose(slot, "kind", "metric", "It is metric depth: take it as it is")]),
  ];
  return { ...slot, topic: "kind", evidence, choices };
}

/** The page's switch for a map that is not metric. `change` turns it over. */
export function nearSwitch(map: LoadedMap): { label: string; on: boolean; change: MapOptions } | undefined {
  const { kind, reversed = false } = map.reading;
  if (map.role !== "prediction" || kind === "metric") return undefined;
  const topIsNear = (mapHolds(map) === "inverse") !== reversed;
  const colourMap = map.stored.picture?.colourMap ?? "grey";
  // Spectral's red end is its first, and is the near one in every demo.
  const end = colourMap === "Spectral" ? 0 : 1;
  return {
    label: `${capital(COLOUR_ENDS[colourMap][end])} is near`,
    on: topIsNear === (end === 1),
    change: isPainted(map) || reversed ? { kind, reversed: !reversed } : { kind: topIsNear ? "relative" : "inverse" },
  };
}

function capital(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}
