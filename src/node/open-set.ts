// From paths on disk to a set that the pipeline can work on: paired, reviewed, and with its workers started.
import { InputError } from "../core/input-error.ts";
import { holdsCameras } from "../dataset/cameras/camera-files.ts";
import { type Frame, type FrameSet, isFilmed, type Role } from "../dataset/frame.ts";
import { FrameLoader } from "../dataset/frame-loader.ts";
import { describeQuestion, type LoadedFrame, type Question } from "../dataset/loaded-frame.ts";
import { pairingKey } from "../dataset/options.ts";
import { type GivenInputs, pairGiven } from "../dataset/pair-given.ts";
import { type Review, type ReviewRequest, reviewSet } from "../dataset/review.ts";
import type { Haste } from "../formats/large-map.ts";
import type { Source } from "../formats/source.ts";
import { NETWORK_TASKS, type NetworkContext } from "../pipeline/network-tasks.ts";
import { isAboutSensor, type Plan, withoutDoubtedSensor } from "../pipeline/plan.ts";
import { largestImage, type OpenSet, rowsOf } from "../pipeline/run.ts";
import type { FrameTasks } from "../pipeline/tasks.ts";
import { type Client, Pool } from "../pipeline/workers/pool.ts";
import { outcomeOf, taskRunner } from "../pipeline/workers/serve.ts";
import type { Shard } from "../scoring/shards.ts";
import type { Detector } from "../verdict/types.ts";
import { cameraFilesBeside, diskInput, diskSource, identityOf, textFilesBeside } from "./disk.ts";
import type { EarlierRun } from "./earlier-run.ts";
import type { DetectorOptions } from "./open-detector.ts";
import { nodePool, threadsFor } from "./threads.ts";

const FOLDERS = ["rgb", "truth", "sensor", "confidence", "mask", "secondRgb", "secondPred"] as const;
/** The first of this many frames that loads stands for the size of all. */
const SIZED_BY = 3;
const WITHOUT_TRUTH: readonly Role[] = ["photo", "prediction", "sensor", "confidence"];
const SENSOR_DOUBTED = "The sensor's depth was set aside, because it may be in another unit.";

/** Each is a file or a folder, as the flag of the same name takes it. */
export interface SetPaths extends Readonly<Partial<Record<(typeof FOLDERS)[number], string>>> {
  /** One for each model. */
  readonly pred: string | readonly string[];
  /** One for each model, in place of those that their paths give. */
  readonly names?: readonly string[];
  /** Files or folders. One may give the poses, and another the lens. */
  readonly cameras?: string | readonly string[];
  readonly list?: string;
}

export interface PairingOptions extends Pick<GivenInputs, "tags"> {
  /** A frame that lacks one of these is left out, and listed. */
  readonly needs?: readonly Role[];
  /** The folder of outputs, which is never read as an input. */
  readonly out?: string;
  /** Completes the plan once pairing has given the models their names. */
  forModels?(plan: Plan, models: readonly string[]): Plan;
}

export interface PairedSet extends FrameSet {
  readonly plan: Plan;
  /** The path of every file that was given. */
  readonly inputs: readonly string[];
  find(path: string): Source | undefined;
}

export async function pairPaths(paths: SetPaths, first: Plan, options: PairingOptions = {}): Promise<PairedSet> {
  const { needs, out, forModels, tags } = options;
  const { names } = paths;
  const count = [paths.pred].flat().length;
  if (names && (names.length !== count || new Set(names.filter(Boolean)).size !== count)) {
    throw new InputError(
      `Each of the ${count} models needs one name of its own, and the names are: ${names.join(", ")}.`,
    );
  }
  const { sources, beside, given: inputs } = await readPaths(paths, out);
  const given = { ...inputs, names, tags };
  let set = await pairGiven({ ...given, needs, options: first.options });
  const plan = forModels?.(first, set.models) ?? first;
  if (pairingKey(plan.options) !== pairingKey(first.options)) {
    set = await pairGiven({ ...given, needs, options: plan.options });
  }
  return { ...set, plan, inputs: [...sources.keys()], find: (path) => sources.get(path) ?? beside.get(path) };
}

export interface OpeningOptions {
  /** What is about to be done, which decides what is worth a question. */
  readonly purpose?: ReviewRequest;
  /** Of decoded files, beyond those of the frame in hand. */
  readonly cacheBytes?: number;
  /** Every map will be held to a reference, which shows what a glance at a large one could miss. */
  readonly glances?: boolean;
  /** Is told between the review's frames how large the last one was. Only our own process may force a collection. */
  freeMapsOf?(pixels: number): void;
  /** By default, as many as the set is worth. */
  readonly threads?: number;
  readonly shard?: Shard;
  readonly detector?: DetectorOptions;
  /** Spares the review, where it was made of the same files. */
  readonly earlier?: EarlierRun;
}

export interface DiskSet
  extends PairedSet,
    OpenSet,
    Pick<Review, "assumptions" | "remarks">,
    Pick<OpeningOptions, "earlier"> {
  /** Why the plan leaves the sensor out, and the flags that would put that right. */
  readonly sensorDoubts: readonly string[];
  readonly loader: FrameLoader;
  readonly tasks: Client<FrameTasks>;
  readonly network: Client<typeof NETWORK_TASKS>;
  /** It is loaded when it is first needed. */
  detector(): Promise<Detector>;
  /** Ends the threads, and frees the detector. */
  close(): Promise<void>;
}

/** Throws an `InputError` with the questions, where the evidence speaks against how the files would be read. */
export async function openPaired(set: PairedSet, opening: OpeningOptions = {}): Promise<DiskSet> {
  const { frames, plan } = set;
  if (frames.length === 0) throw new InputError("No frame has all the files that this command needs.");
  // A video's review nearly always asks the network, whose code can load while ffmpeg starts.
  if (isFilmed(frames[0]) && !opening.earlier) import("../verdict/detector.ts").catch(() => {});
  const loader = new FrameLoader(set.find, opening.cacheBytes);
  let hasGlanced = false;
  let decodedPixels = 0;
  const readerIn = (haste: Haste): Pick<FrameLoader, "load"> => ({
    async load(frame, options, roles) {
      opening.freeMapsOf?.(decodedPixels);
      const loaded = await loader.load(frame, options, roles, haste);
      const maps = [...loaded.predictions, loaded.truth, loaded.sensor].filter((map) => map !== undefined);
      const whole = maps.filter(({ stored }) => !stored.thinnedBy);
      hasGlanced ||= whole.length < maps.length;
      const { width = 0, height = 0 } = loaded.photo?.photo ?? {};
      decodedPixels = Math.max(width * height, ...whole.map(({ depth }) => depth.data.length));
      return loaded;
    },
  });
  // The results record how the sample was read, which a relative map's greatest value can decide.
  const sampler = readerIn(opening.glances ? "glance" : "once");
  const glancer = readerIn(opening.glances ? "glance" : "skim");
  const { earlier } = opening;
  const recall: EarlierRun["recall"] = earlier?.recall ?? ((_, work) => work());
  // The threads start before the review, and load while it runs.
  const early = await recall("first frame", () => firstLoaded(sampler, frames.slice(0, SIZED_BY), plan));
  const [count, pixels] = [rowsOf(set, opening.shard).length, largestImage(early)];
  const threads = Math.max(Math.min(opening.threads ?? threadsFor(count, pixels), count), 1);
  const pool = nodePool(loader, threads, pixels);

  let opened: Promise<Detector> | undefined;
  const detector = () => {
    // On demand, since most commands run with no network.
    opened ??= import("./open-detector.ts").then(({ openDetector }) => openDetector(opening.detector));
    return opened;
  };
  const here = taskRunner<NetworkContext>(NETWORK_TASKS, { withDetector: async (_, job) => job(await detector()) });
  const network = new Pool<typeof NETWORK_TASKS>({ here }).tasks;
  async function close() {
    await pool.close();
    (await opened?.catch(() => undefined))?.dispose();
    opened = undefined;
  }

  async function settle() {
    const review = (roles?: readonly Role[], reader: Pick<FrameLoader, "load"> = loader) =>
      reviewSet(reader, frames, plan.options, {
        roles,
        protocol: plan.protocol,
        // Work that needs no network goes on where none can be had.
        secondOpinion: async (view) => {
          const opinion = network.secondOpinion(undefined, view);
          return opening.purpose?.judged ? opinion : (await outcomeOf(opinion)).result;
        },
        ...opening.purpose,
      });
    const quick = await review(undefined, glancer);
    // A glance can clear a set, but a question has to quote the files as they are.
    const { questions, options, assumptions, remarks } =
      hasGlanced && quick.questions.length > 0 ? await review() : quick;
    // A verdict can do without a sensor in another unit. Truth never changes a verdict, so it has no say in that.
    const isSpared = (question: Question) =>
      opening.purpose?.judged === true && isAboutSensor(question) && ["unit", "scale"].includes(question.topic);
    const open = questions.filter((question) => !isSpared(question));
    if (open.length > 0) throw new InputError(open.map(describeQuestion).join("\n"));
    const hasBoth = opening.purpose?.judged && frames.some(({ truth, sensor }) => truth && sensor);
    const doubts = (hasBoth ? (await review(WITHOUT_TRUTH)).questions : questions).filter(isSpared);
    const sensorDoubts = doubts.map((doubt) => `${SENSOR_DOUBTED} ${describeQuestion(doubt)}`);
    const settled = withoutDoubtedSensor({ ...plan, options }, doubts);
    const sample = (options === plan.options && early) || (await firstLoaded(sampler, frames, settled));
    return { plan: settled, assumptions, remarks, sensorDoubts, sample };
  }

  try {
    return {
      ...set,
      ...(await recall("review", settle)),
      earlier,
      loader,
      tasks: pool.tasks,
      network,
      detector,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function readPaths(paths: SetPaths, out: string | undefined) {
  const sources = new Map<string, Source>();
  // These are not counted as inputs, or a CSV that we wrote next to the folders could never be written again.
  const beside = new Map<string, Source>();
  const keep = (files: readonly Source[], kept = sources) => {
    for (const file of files) kept.set(file.path, file);
    return files;
  };
  const input = async (typed: string) => {
    // A bag's topic follows a colon, as in run.mcap:/camera/image_raw.
    const [, path = typed, topic] = (identityOf(typed) === undefined && /^(.{2,}):(\/.+)$/.exec(typed)) || [];
    const { root, files } = await diskInput(path, out);
    if (out !== undefined && identityOf(out) === identityOf(path)) {
      throw new InputError(`${out}: this is one of the inputs, which are never changed. Name another --out.`);
    }
    if (files.length === 0) throw new InputError(`${path}: this folder holds no files.`);
    return { root, topic, files: keep(files), beside: keep(textFilesBeside(root), beside) };
  };
  const file = async (path?: string) => (path === undefined ? undefined : keep([await diskSource(path)])[0]);
  const cameraInput = async (path: string) => {
    const { root, files } = await diskInput(path, out);
    // A scene's folder holds much else, such as outputs that may be written again.
    const own = files.filter((one) => one.path === root || holdsCameras(one.path));
    return { root, files: keep(own), beside: keep(cameraFilesBeside(root), beside) };
  };
  const given: GivenInputs = {
    pred: await Promise.all([paths.pred].flat().map(input)),
    cameras: await Promise.all([paths.cameras ?? []].flat().map(cameraInput)),
    list: await file(paths.list),
  };
  for (const role of FOLDERS) {
    if (paths[role] !== undefined) Object.assign(given, { [role]: await input(paths[role]) });
  }
  return { sources, beside, given };
}

/** Without its pixels, which would stay in memory for the whole run. */
async function firstLoaded(loader: Pick<FrameLoader, "load">, frames: readonly Frame[], { options }: Plan) {
  let partial: LoadedFrame | undefined;
  for (const frame of frames) {
    const loaded = await loader.load(frame, options);
    if (loaded.failures.length === 0) return withoutPixels(loaded);
    if (loaded.predictions.length > 0) partial ??= withoutPixels(loaded);
  }
  return partial;
}

function withoutPixels<T>(value: T): T {
  if (ArrayBuffer.isView(value)) return (value as unknown as Uint8Array).slice(0, 0) as T;
  if (Array.isArray(value)) return value.map(withoutPixels) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withoutPixels(part)])) as T;
}
