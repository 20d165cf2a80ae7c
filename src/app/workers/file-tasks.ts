// The open files, as a worker holds them: taking new ones in, pairing them, and sharing them with other workers.
import { type Frame, type FrameSet, pathsOf } from "../../dataset/frame.ts";
import { FrameLoader } from "../../dataset/frame-loader.ts";
import {
  type DroppedFiles,
  fingerprintOf,
  type Intake,
  type IntakeSettings,
  NOTHING_OPEN,
  type RoleQuestion,
  spareFolder,
  takeIn,
} from "../../dataset/intake.ts";
import { pairDropped } from "../../dataset/pair-dropped.ts";
import type { Source } from "../../formats/source.ts";
import { JOINT_READ } from "../../pipeline/joint-reads.ts";
import { type PageFile, readTogether, sourceOf } from "./page-file.ts";

let open = NOTHING_OPEN;
let displaced: Source[] = [];
let offered: Source[] = [];
let intake: Intake | undefined;
/** By a source's `read`, which it keeps when it is given another path. */
const originals = new WeakMap<Source["read"], PageFile>();

/** A worker for long work holds only these. */
const received = new Map<string, { file: PageFile; source: Source }>();
const receivedLoader = new FrameLoader((path) => received.get(path)?.source);

export const currentLoader = () => (received.size > 0 ? receivedLoader : open.loader);
export const openFrames = () => open.set.frames;

/** The maps of a batch's frames. Few tasks read the photos. */
export function readAhead(jobs: readonly unknown[]): () => void {
  const frames = jobs.flatMap((job) => (job as { frame?: Frame }).frame ?? []);
  const paths = frames.flatMap((frame) => pathsOf({ ...frame, photo: undefined, partner: undefined }));
  return readTogether(paths.flatMap((path) => received.get(path)?.file ?? []));
}

function adopt(next: DroppedFiles): { set: FrameSet; waiting?: RoleQuestion } {
  open = next;
  // The page needs no list of the files that its frames name already.
  const troubled = new Set(next.set.problems.map(({ path }) => path));
  const files = next.set.files.filter(({ role, path }) => role === "ignored" || troubled.has(path));
  return { set: { ...next.set, files }, waiting: next.waiting?.question };
}

export const FILE_TASKS = {
  offer(_: unknown, { files, isFirst }: { files: readonly PageFile[]; isFirst: boolean }): void {
    if (isFirst) offered = [];
    // Opening a file takes several reads, and each would be a request.
    if (isFirst && files.length <= JOINT_READ.files) readTogether(files.filter((file) => "url" in file));
    for (const file of files) {
      const source = sourceOf(file);
      originals.set(source.read, file);
      offered.push(source);
    }
  },

  /** Offers the files that the last ones replaced. Returns the folder that they will get, if their names are taken. */
  offerDisplaced(): string {
    offered = [...displaced];
    return displaced.some(({ path }) => open.sources.has(path)) ? spareFolder(open) : "";
  },

  /** Works out what the offered files would do. Nothing changes until `accept`. */
  async consider(_: unknown, settings: IntakeSettings) {
    if (settings.answer) offered = [...(open.waiting?.sources ?? [])];
    intake = await takeIn(open, offered, settings);
    const { next, ...outcome } = intake;
    const paths = new Set(offered.map(({ path }) => path));
    const firstNew = next.set.frames.findIndex((frame) => pathsOf(frame).some((path) => paths.has(path)));
    const overwrites = offered.some(({ path }) => open.sources.has(path));
    return { ...outcome, firstNew, overwrites, fingerprint: fingerprintOf(next) };
  },

  accept() {
    if (intake?.outcome === "replaced") displaced = [...open.sources.values()];
    return adopt(intake?.next ?? open);
  },

  closeFiles() {
    displaced = [];
    return adopt(NOTHING_OPEN);
  },

  async pairAgain(_: unknown, { assignments, options }: Omit<IntakeSettings, "keep">) {
    return adopt({ ...open, set: await pairDropped([...open.sources.values()], assignments, options) });
  },

  share(_: unknown, { start, end }: { start: number; end: number }): PageFile[] {
    return [...open.sources.values()].slice(start, end).flatMap(({ path, read }) => {
      const file = originals.get(read);
      return file ? [{ ...file, path }] : [];
    });
  },

  receive(_: unknown, files: readonly PageFile[]): void {
    for (const file of files) received.set(file.path, { file, source: sourceOf(file) });
  },
};
