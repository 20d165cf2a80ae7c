// Every way of opening files, and of changing how they pair, ends here.
import type { FrameSet } from "../../dataset/frame.ts";
import type { RoleAnswer } from "../../dataset/intake.ts";
import { type MapOptions, optionsFor, pairingKey } from "../../dataset/options.ts";
import { withModel } from "../../pipeline/plan.ts";
import { HAS_FEW_CORES } from "../panes/first-verdict.ts";
import { NO_FILTER } from "../sets/order.ts";
import { type JobContext, runJob } from "../state/results.ts";
import { type SavedSet, savedSettings, wasChangedLater } from "../state/saved-settings.ts";
import { showError, showMessage, useView } from "../state/view.ts";
import {
  type FileSettings,
  freshSettings,
  type OpenFiles,
  setEvidence,
  useWanted,
  type Wanted,
} from "../state/wanted.ts";
import { FILES_A_MESSAGE, frameWorker, setPool, viewer } from "../workers/clients.ts";
import type { PageFile } from "../workers/page-file.ts";
import { fetchSample } from "./file-lists.ts";
import { filesOf, USES } from "./uses.ts";

const MOST_REFUSALS = 4;

interface SampleSet {
  readonly folder: string;
  readonly views?: number;
}

export const SAMPLES: readonly (SampleSet & { name: string; description: string })[] = [
  { folder: "sample", name: "Sample", description: "An easy case: a weak model, two views with poses, and the truth." },
  { folder: "sample", views: 1, name: "One view", description: "The same motorcycle, judged from one photo alone." },
  { folder: "rooms", name: "Rooms", description: "A set of rendered rooms, for scoring and calibration." },
];

export async function openSample({ folder, views: count }: SampleSet): Promise<void> {
  const fetched = await runJob("sample", "Fetching the files", ({ signal }) => fetchSample(folder, signal));
  if (!fetched) return;
  await openFiles(fetched.files, { sample: fetched.sample });
  // One view is the other card's whole point, so it is not carried over to the card with two.
  const { files, plan } = useWanted.getState();
  if (files.sample === fetched.sample && (count ?? plan.evidence.views?.count) === 1) setEvidence("views", { count });
}

interface OpenOptions {
  /** Adds the files even where they would replace the open ones. */
  readonly keep?: boolean;
  readonly answer?: RoleAnswer;
  readonly sample?: OpenFiles["sample"];
}

/** One change at a time, so that two quick drops both count. */
let queue: Promise<unknown> = Promise.resolve();

function enqueue(title: string, change: (job: JobContext) => Promise<void>): Promise<unknown> {
  queue = queue.then(() => runJob("open", title, change));
  return queue;
}

export function openFiles(files: Iterable<PageFile> | AsyncIterable<PageFile>, options: OpenOptions = {}) {
  if (!HAS_FEW_CORES) viewer.warm();
  return enqueue("Opening files", async ({ signal }) => {
    let batch: PageFile[] = [];
    let count = 0;
    const send = () => frameWorker.offer(signal, { files: batch, isFirst: count <= FILES_A_MESSAGE });
    for await (const file of files) {
      if (batch.length === FILES_A_MESSAGE) {
        await send();
        batch = [];
      }
      batch.push(file);
      count++;
    }
    if (count === 0) return showMessage("There are no files in what was dropped.");
    await send();
    await takeOffered(options, signal);
  });
}

async function takeOffered({ keep = false, sample, answer }: OpenOptions, signal: AbortSignal): Promise<void> {
  const { assignments, plan } = useWanted.getState();
  const intake = await frameWorker.consider(signal, { assignments, options: plan.options, keep, answer });
  const { outcome, refusals, fingerprint } = intake;
  const opened = await frameWorker.accept(undefined);
  useView.setState({ messages: [] });
  for (const refusal of refusals.slice(0, MOST_REFUSALS)) showError(refusal);
  if (refusals.length > MOST_REFUSALS) showError(`${refusals.length - MOST_REFUSALS} more files were not taken.`);

  const before = useWanted.getState();
  const { files } = before;
  if (outcome === "unchanged") return useWanted.setState({ files: { ...files, waiting: opened.waiting } });
  const saved = savedSettings(fingerprint, before.plan);
  if (outcome === "replaced") {
    await adopt({ ...opened, fingerprint, sample, revision: files.revision + 1 }, saved ?? fresh(before));
    const hadFrames = files.set.models.length > 0 && !files.sample && !sample && files.fingerprint !== fingerprint;
    const action = { label: "Keep both", run: () => keepBoth(before) };
    if (hadFrames) showMessage("These files took the place of the ones before.", "plain", action);
    return;
  }
  const added = { ...opened, fingerprint, revision: files.revision + Number(intake.overwrites) };
  // After a reload the files may come in the same several drops as before, and the last brings their settings back.
  if (saved && !answer && wasChangedLater(fingerprint, files.fingerprint)) return adopt(added, saved);
  const own = follow(before, opened.set);
  const index = files.set.frames[before.index]?.predictions.length && !keep ? own.index : intake.firstNew;
  const options = { ...saved?.plan.options, ...own.plan.options };
  const settings = {
    ...own,
    index,
    plan: { ...own.plan, options },
    assignments: { ...own.assignments, ...intake.pins },
  };
  return adopt(added, settings, settings);
}

/** Says what the waiting files are. */
export function answerAboutFiles(answer: RoleAnswer): void {
  enqueue("Opening files", ({ signal }) => takeOffered({ answer }, signal));
}

function keepBoth(displaced: Wanted): void {
  enqueue("Opening files", async ({ signal }) => {
    const folder = await frameWorker.offerDisplaced(signal);
    const moved = <T>(byName: Readonly<Record<string, T>>) =>
      Object.fromEntries(Object.entries(byName).map(([name, value]) => [folder + name, value]));
    useWanted.setState((now) => ({
      assignments: { ...moved(displaced.assignments), ...now.assignments },
      points: { ...moved(displaced.points), ...now.points },
      plan: { ...now.plan, options: { files: { ...moved(optionsByFile(displaced)), ...optionsByFile(now) } } },
    }));
    // The open models keep their alignments and fits, which the options must still tell of.
    useWanted.setState(({ plan, files }) => ({
      plan: files.set.models.reduce((all, model) => withModel(all, model, {}), plan),
    }));
    await takeOffered({ keep: true }, signal);
  });
}

/** What was said of a role, pinned to the files that it was said of. */
function optionsByFile({ files, plan }: Wanted): Record<string, MapOptions> {
  const pinned = files.set.frames.flatMap(filesOf).flatMap(({ use, model, file: { path } }) => {
    const { role } = USES[use];
    if (role === "photo" || role === "mask" || role === "ignored") return [];
    const { fitted: _, shapeOnly: __, ...options } = optionsFor(plan.options, { role, model, path });
    return Object.keys(options).length > 0 ? [[path, options] as const] : [];
  });
  return Object.fromEntries(pinned);
}

export function closeFiles(): void {
  enqueue("Closing files", async () => {
    useView.setState({ messages: [] });
    const before = useWanted.getState();
    const closed = { fingerprint: undefined, sample: undefined, revision: before.files.revision + 1 };
    await adopt({ ...(await frameWorker.closeFiles(undefined)), ...closed }, fresh(before));
  });
}

const fresh = ({ plan }: Wanted): SavedSet => ({ ...freshSettings(plan), locked: {} });

/** What the open set was paired with. */
let paired = pairingInputs(useWanted.getState());

/** `pairedWith` is what the new set was paired with, where that was not the defaults. */
async function adopt(
  change: Pick<OpenFiles, "set"> & Partial<OpenFiles>,
  { locked, ...settings }: FileSettings & Partial<SavedSet>,
  pairedWith = freshSettings(settings.plan),
): Promise<void> {
  const { assignments, plan } = settings;
  const isPaired = pairingInputs(settings) === pairingInputs(pairedWith);
  const { set } = isPaired ? change : await frameWorker.pairAgain(undefined, { assignments, options: plan.options });
  const index = Math.max(Math.min(settings.index, set.frames.length - 1), 0);
  const model = set.models.find((name) => name === settings.model) ?? set.models[0] ?? "";
  paired = pairingInputs(settings);
  void setPool.close();
  // A filter or a colour range from other files would hide these.
  if (locked) useView.setState({ locked, filter: { ...NO_FILTER }, sortedFor: undefined });
  useWanted.setState(({ files }) => ({
    ...settings,
    index,
    model,
    files: { ...files, ...change, set, id: files.id + 1 },
  }));
}

/** Pairing names frames and models from all the files together, so their names and places can change with new ones. */
function follow({ files: { set }, ...settings }: Wanted, next: FrameSet): FileSettings {
  const modelOf = new Map(
    next.frames.flatMap(({ predictions }) => predictions.map((one) => [one.file.path, one.model])),
  );
  const renamed = (model: string) => {
    const files = set.frames.flatMap(({ predictions }) => predictions.filter((one) => one.model === model));
    return files.map(({ file }) => modelOf.get(file.path)).find((name) => name !== undefined);
  };
  // A model that is gone takes its settings along.
  const move = <T>(byModel: Readonly<Record<string, T>> = {}) =>
    Object.fromEntries(
      Object.entries(byModel).flatMap(([model, value]) => {
        const name = renamed(model);
        return name === undefined ? [] : [[name, value] as const];
      }),
    );
  const { plan, index } = settings;
  const found = next.frames.findIndex(({ name }) => name === set.frames[index]?.name);
  return {
    ...settings,
    index: found < 0 ? index : found,
    model: renamed(settings.model) ?? "",
    fits: move(settings.fits),
    plan: { ...plan, models: move(plan.models), options: { ...plan.options, models: move(plan.options.models) } },
  };
}

/** Pairing depends on the roles, and on a few of the options. */
function pairingInputs({ assignments, plan }: FileSettings): string {
  return JSON.stringify([assignments, pairingKey(plan.options)]);
}

useWanted.subscribe((now, before) => {
  if (now.assignments === before.assignments && now.plan.options === before.plan.options) return;
  if (pairingInputs(now) === paired) return;
  enqueue("Pairing files", async () => {
    const asked = useWanted.getState();
    if (pairingInputs(asked) === paired) return;
    const opened = await frameWorker.pairAgain(undefined, {
      assignments: asked.assignments,
      options: asked.plan.options,
    });
    await adopt(opened, follow(useWanted.getState(), opened.set), asked);
  });
});
