// Looks at a few frames across a set: settles what the files show, and asks what most of those frames put in doubt.
import type { Protocol } from "../core/protocol.ts";
import { askAboutOrder, askAboutRegistration, inAnotherOrder } from "./doubts/edges.ts";
import { withLikeliestKey } from "./doubts/keys.ts";
import { inOneStep, outOfStep, withBestOffset } from "./doubts/offset.ts";
import {
  asDisparity,
  askAboutConfidence,
  askAboutFarPlane,
  askAboutReading,
  askAboutZBuffer,
  type OtherReading,
} from "./doubts/other-readings.ts";
import { ENOUGH, medianRatio, pairsOf, sampleOf } from "./doubts/samples.ts";
import { askAboutNearUnit, askAboutScale, askAboutUnit, type Purpose } from "./doubts/scale.ts";
import { type Frame, fileOf, isFilmed, type Role } from "./frame.ts";
import type { FrameLoader } from "./frame-loader.ts";
import { type Assumption, choose, type LoadedFrame, type LoadedMap, type Question, roughly } from "./loaded-frame.ts";
import { opinionOn, settleDirection, type Witnesses } from "./meaning/direction.ts";
import { type FrameOptions, type MapOptions, optionsFor, type Slot, withOptions } from "./options.ts";
import { groupBy } from "./pairing/group-by.ts";

export interface ReviewRequest extends Purpose, Witnesses {
  /** What is decoded, by default everything. */
  readonly roles?: readonly Role[];
  /** The one that the scores will use. */
  readonly protocol?: Protocol;
}

export interface Review {
  /** Load the frames with these: they add what was inferred. The same object where that is as before. */
  readonly options: FrameOptions;
  readonly questions: Question[];
  readonly assumptions: (Slot & Assumption)[];
  /** Sentences on what is odd about the set, and needs no answer. */
  readonly remarks: string[];
}

/** What one frame says about one of its maps. */
interface Finding extends Slot {
  readonly question?: Question;
  readonly assumptions: readonly Assumption[];
}

const SAMPLE = 9;
const MANY = 5;
/** So many frames that raise no doubt clear a map. */
const CLEARING = 3;
/** In pixels. */
const LARGE_PHOTO = 4e6;

/** One odd frame never stops a set. */
export async function reviewSet(
  loader: Pick<FrameLoader, "load">,
  frames: readonly Frame[],
  given: FrameOptions,
  request: ReviewRequest = {},
): Promise<Review> {
  const predicted = frames.filter(({ predictions }) => predictions.length > 0);
  const pool = withinReach(predicted.length > 0 ? predicted : frames);
  const count = Math.min(pool.length, SAMPLE);
  // In steps of a third, so that the first few lie far apart.
  const picks = Array.from({ length: count }, (_, i) => i)
    .sort((a, b) => (a % 3) - (b % 3))
    .map((i, turn) => {
      const spacing = (pool.length / count) * (turn < CLEARING && count === SAMPLE ? SAMPLE / CLEARING : 1);
      return quickToDecode(pool, Math.floor(((i + 0.5) * pool.length) / count), spacing);
    });
  const { options, unclear, loaded } = await settleDirections(
    loader,
    picks.map((i) => pool[i]),
    given,
    request,
  );

  const findings: Finding[] = [];
  const remarks: Remark[] = [];
  const passes = (slot: Slot) => findings.filter((one) => !one.question && slotName(one) === slotName(slot)).length;
  const reload = async (other: Frame | undefined, { role, model }: Slot, read = options) => {
    if (!other) return undefined;
    const predictions = other.predictions.filter((prediction) => prediction.model === model);
    const again = await loader.load({ ...other, predictions }, read, [role]);
    return role === "prediction" ? again.predictions[0] : again[role];
  };
  for (const index of picks) {
    const frame = pool[index];
    const own = await (loaded.get(frame) ?? loader.load(frame, options, request.roles));
    loaded.delete(frame);
    const examination: ReviewedFrame = {
      frame,
      loaded: own,
      options,
      request,
      voters: count,
      // Other frames are slow to load, so two that fit as they are end that search.
      shifted: async (map, reference, by) =>
        pool.length > 2 && (passes(reference) < 2 || findings.some(({ question }) => question?.topic === "offset"))
          ? reload(pool[index + by], map)
          : undefined,
      inTextOrder: (map) => reload(inTextOrder(frame, map), map),
      readAs: (slot, change) => reload(frame, slot, withOptions(options, slot, change)),
    };
    // Once half of the sample has passed a map, or the first three all have, the rest need not be asked.
    const isCleared = (slot: Slot) =>
      2 * passes(slot) >= count || (passes(slot) >= CLEARING && findings.every(({ question }) => !question));
    findings.push(...(await examine(examination, isCleared)));
    remarks.push(...remarksOn(own, options, request));
    const { width = 0, height = 0 } = own.photo?.photo ?? {};
    // The other frames could only confirm those that have cleared every map, and these are slow to decode.
    const isSlow = isFilmed(frame) || width * height >= LARGE_PHOTO;
    if (isSlow && remarks.length === 0 && findings.length > 0 && findings.every(isCleared)) break;
  }

  const review: Review = { options, questions: unclear, assumptions: [], remarks: [] };
  for (const same of groupBy(findings, slotName).values()) {
    const { role, model } = same[0];
    const raised = inOneStep(same.flatMap(({ question }) => question ?? []));
    const [usual] = [...groupBy(raised, ({ topic }) => topic).values()].sort((a, b) => b.length - a.length);
    if (raised.length * 2 > same.length && usual.length * 3 > same.length) {
      const sample = picks.map((index) => ({
        reference: () => reload(pool[index], { role }),
        prediction: (by: number) =>
          reload(pool[index + by], { role: "prediction", model: pool[index].predictions[0]?.model }),
      }));
      review.questions.push(usual[0].topic === "offset" ? await withBestOffset(usual, sample) : commonest(usual));
    }
    const made = same.flatMap(({ assumptions }) => assumptions);
    for (const alike of groupBy(made, ({ text }) => text).values()) {
      if (alike.length * 2 >= same.length) review.assumptions.push({ role, model, ...alike[0] });
    }
  }
  for (const alike of groupBy(remarks, ({ topic }) => topic).values()) {
    if (alike.length * 2 > count) review.remarks.push(alike[0].text);
  }
  return review;
}

/** To sample all of a compressed stack would be to inflate all of it. */
function withinReach(frames: readonly Frame[]): readonly Frame[] {
  const near = frames.filter(({ photo, predictions, truth, sensor }) =>
    [photo, truth, sensor, ...predictions.map(({ file }) => file)].every((file) => !file?.isRemote),
  );
  return near.length >= SAMPLE ? near : frames;
}

/** A video's key frame takes the place of a frame that is less than `reach` after it. */
function quickToDecode(frames: readonly Frame[], index: number, reach: number): number {
  const { photo, predictions } = frames[index];
  const sinceKey = photo?.sinceKey ?? predictions[0]?.file.sinceKey ?? 0;
  return sinceKey < Math.floor(reach) && sinceKey <= index ? index - sinceKey : index;
}

function slotName({ role, model }: Slot): string {
  return `${role} ${model}`;
}

/** Frames may measure a unit differently. */
function commonest(questions: readonly Question[]): Question {
  return [...groupBy(questions, ({ choices }) => choices[0].flag).values()].sort((a, b) => b.length - a.length)[0][0];
}

/** `loaded` holds the frames that were loaded on the way, if the options that came out still read them so. */
async function settleDirections(
  loader: Pick<FrameLoader, "load">,
  frames: readonly Frame[],
  given: FrameOptions,
  request: ReviewRequest,
) {
  const models = [...new Set(frames.flatMap(({ predictions }) => predictions.map(({ model }) => model)))];
  const slots = models.map((model) => ({ role: "prediction", model }) as const);
  const plain = slots.reduce((all, slot) => withOptions(all, slot, { inferred: undefined }), given);
  const loaded = new Map<Frame, Promise<LoadedFrame>>();
  const load = (frame: Frame) => () => {
    const promise = loaded.get(frame) ?? loader.load(frame, plain, request.roles);
    loaded.set(frame, promise);
    return promise;
  };
  // A video's decoder can work on these while the network looks at the first.
  for (const frame of frames.slice(0, CLEARING).filter(isFilmed)) load(frame)().catch(() => {});
  let options = given;
  const unclear: Question[] = [];
  for (const slot of slots) {
    const own = frames.filter(({ predictions }) => predictions.some(({ model }) => model === slot.model));
    const { inferred, question } = await settleDirection(own.map(load), slot.model, plain, request);
    if (question) unclear.push(question);
    const isNew = JSON.stringify(inferred) !== JSON.stringify(optionsFor(given, slot).inferred);
    if (isNew) options = withOptions(options, slot, { inferred });
  }
  if (slots.some((slot) => optionsFor(options, slot).inferred)) loaded.clear();
  return { options, unclear, loaded };
}

interface ReviewedFrame {
  readonly frame: Frame;
  readonly loaded: LoadedFrame;
  readonly options: FrameOptions;
  readonly request: ReviewRequest;
  /** How many frames are asked. */
  readonly voters: number;
  /** The same model's map for the frame that is this many on. */
  shifted(map: LoadedMap, reference: LoadedMap, by: number): Promise<LoadedMap | undefined>;
  /** The map that this frame would get from its stack, had the files been sorted as text. */
  inTextOrder(map: LoadedMap): Promise<LoadedMap | undefined>;
  readAs(slot: Slot, change: MapOptions): Promise<LoadedMap | undefined>;
}

function inTextOrder(frame: Frame, slot: Slot): Frame | undefined {
  const { role, model } = slot;
  const own = fileOf(frame, slot);
  if (own?.textIndex === undefined) return undefined;
  const file = { ...own, index: own.textIndex };
  return model === undefined ? { ...frame, [role]: file } : { ...frame, predictions: [{ model, file }] };
}

async function examine(examination: ReviewedFrame, isCleared: (slot: Slot) => boolean): Promise<Finding[]> {
  const { frame, loaded, options, request, voters } = examination;
  const manyFrames = voters >= MANY;
  const { predictions, truth, sensor, confidence, photo } = loaded;
  const maps = [...predictions, truth, sensor].filter((map) => map !== undefined);
  const first = predictions.at(0);
  const sound: LoadedMap[] = [];

  const aboutUnit = (map: LoadedMap) => {
    const others = maps.filter((other) => other !== map);
    // A prediction's scale may be fitted, or be checked against a sound reference.
    const isUnchecked = !request.fitsScale && sound.length === 0;
    const isUsed = request.judged || others.some(({ role }) => (role === "prediction") !== (map.role === "prediction"));
    return askAboutUnit(map, fileOf(frame, map), others, options, isUsed && (map.role !== "prediction" || isUnchecked));
  };
  const aboutView = (map: LoadedMap) => {
    if (frame.depthCamera || optionsFor(options, map).placement) return undefined;
    const view = photo?.photo;
    return (
      (view && askAboutRegistration(map, view, manyFrames)) ?? (first && askAboutRegistration(map, first, manyFrames))
    );
  };
  // What a sensor writes where it is not confident does not matter.
  const aboutReference = async (map: LoadedMap) =>
    (map === sensor && confidence ? undefined : askAboutFarPlane(map, first?.depth, optionsFor(options, map))) ??
    (first &&
      (await askAboutReading(loaded, first, map, options, voters, () => fromOtherFiles(examination, first, map)))) ??
    (first && askAboutZBuffer(map, first, optionsFor(options, map))) ??
    aboutUnit(map) ??
    aboutView(map);

  const findings: Finding[] = [];
  const note = async (map: LoadedMap, ask: () => Promise<Question | undefined> | Question | undefined) => {
    const question = isCleared(map) ? undefined : await ask();
    findings.push({ role: map.role, model: map.model, question, assumptions: map.assumptions });
    return question;
  };
  // A doubt about the reference comes first: comparing with it would only raise the same doubt again.
  for (const map of [truth, sensor]) if (map && !(await note(map, () => aboutReference(map)))) sound.push(map);
  const reference = sound.find((map) => map === (truth ?? sensor));
  for (const map of predictions) {
    const aboutOrder = async () => {
      const other = photo && optionsFor(options, map).order === undefined && (await examination.inTextOrder(map));
      return other ? askAboutOrder(map, other, photo.photo) : undefined;
    };
    const aboutScale = () =>
      reference &&
      (askAboutScale(map, reference, options, request, () => asDisparity(reference, map.depth)) ??
        askAboutNearUnit(map, reference, options, request, manyFrames, () => opinionOn(loaded, request)));
    await note(map, async () => (truth || sensor ? undefined : await aboutOrder()) ?? aboutUnit(map) ?? aboutScale());
  }
  if (confidence) {
    const isOpen = sensor && sound.includes(sensor) && first && optionsFor(options, confidence).reversed === undefined;
    await note(confidence, () => (isOpen ? askAboutConfidence(confidence, sensor, first) : undefined));
  }
  for (const { question } of loaded.failures) {
    if (!question) continue;
    const { role, model } = question;
    const other = role === "prediction" ? (truth ?? sensor) : first;
    const isComparable = question.topic === "key" && role !== "confidence" && other;
    const ranked = isComparable && (await withLikeliestKey(question, other, examination.readAs, aboutUnit));
    findings.push({ role, model, question: ranked || question, assumptions: [] });
  }
  return findings;
}

/** The readings that need more than the frame's two maps: another order, a mask's other side, or a neighbouring frame. */
async function fromOtherFiles(
  examination: ReviewedFrame,
  map: LoadedMap,
  reference: LoadedMap,
): Promise<OtherReading[]> {
  const readings: OtherReading[] = [];
  for (const subject of [map, reference]) {
    const pairsWith = ({ depth }: LoadedMap) =>
      subject === map ? pairsOf(depth, reference.depth) : pairsOf(map.depth, depth);
    const sorted = await examination.inTextOrder(subject);
    if (sorted) readings.push({ ...inAnotherOrder(subject), option: "order", subject, pairs: pairsWith(sorted) });
    const isMasked = subject.assumptions.some(({ option }) => option === "mask");
    const unmasked = isMasked && (await examination.readAs(subject, { mask: "invalid" }));
    if (!unmasked) continue;
    const choices = [
      choose(subject, "mask", "invalid", "It marks the pixels to leave out"),
      choose(subject, "mask", "valid", "It marks the pixels to keep"),
    ];
    const seen = "its mask seems to mark the pixels to leave out, and not those to keep";
    readings.push({ option: "mask", subject, pairs: pairsWith(unmasked), seen, choices });
  }
  const isOrdered = readings.some(({ option }) => option === "order");
  if (isOrdered || optionsFor(examination.options, reference).offset !== undefined) return readings;
  return [...readings, ...(await outOfStep(map, reference, (by) => examination.shifted(map, reference, by)))];
}

interface Remark {
  readonly topic: string;
  readonly text: string;
}

function remarksOn({ predictions, truth }: LoadedFrame, options: FrameOptions, request: ReviewRequest): Remark[] {
  if (!truth || !request.protocol) return [];
  const { minDepth, maxDepth } = request.protocol;
  const { values } = sampleOf(truth.depth);
  const cut = values.filter((value) => value < minDepth || value > maxDepth).length / values.length;
  const range = `The depth range of ${minDepth} to ${maxDepth} m leaves out ${Math.round(100 * cut)} % of ${truth.path}.`;
  const remarks = cut > 0.5 ? [{ topic: "range", text: range }] : [];

  for (const map of predictions) {
    if (map.reading.kind !== "metric" || optionsFor(options, map).fitted || request.fitsScale) continue;
    const pairs = pairsOf(map.depth, truth.depth);
    const ratio = medianRatio(pairs);
    const errorAt = (scale: number) =>
      pairs.prediction.reduce((sum, value, i) => sum + Math.abs(value / scale / pairs.reference[i] - 1), 0);
    if (pairs.reference.length < ENOUGH || Math.abs(Math.log(ratio)) < 0.05 || errorAt(ratio) > errorAt(1) / 5)
      continue;
    const text = `Nearly all of the error of ${map.path} is one scale: the truth is ${roughly(1 / ratio)} times as far. A unit or a focal length may be missing.`;
    remarks.push({ topic: `scale ${map.model}`, text });
  }
  return remarks;
}
