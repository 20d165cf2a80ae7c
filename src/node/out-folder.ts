// A folder that gets files for each frame of a set. It holds only what is still true, and only one run's options.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { formatCount } from "../core/format-count.ts";
import { InputError, isInputError } from "../core/input-error.ts";
import type { Frame } from "../dataset/frame.ts";
import type { Content } from "../formats/bytes.ts";
import { inShard, type Shard } from "../scoring/shards.ts";
import { hashData } from "./hashes.ts";
import type { PairedSet, SetPaths } from "./open-set.ts";
import type { Checkpoint, Provenance } from "./output-record.ts";
import { type OutputRules, Outputs, outputPath } from "./outputs.ts";
import { NameRefused } from "./write-whole.ts";

export interface OutFolderRules extends OutputRules {
  readonly folder: string;
  readonly pred: SetPaths["pred"];
  readonly command: Provenance["command"];
  /** Of the files that each frame gets. */
  readonly suffixes: readonly string[];
  readonly shard?: Shard;
}

export class OutFolder {
  readonly #outputs: Outputs;
  /** The name of the folder that holds the predictions. */
  readonly #model: string;
  #settings = "";

  constructor(
    private readonly set: PairedSet,
    private readonly rules: OutFolderRules,
  ) {
    this.#outputs = new Outputs(rules);
    const pred = resolve(String(rules.pred));
    this.#model = basename(statSync(pred).isDirectory() ? pred : dirname(pred));
  }

  /** Refuses before the work what could not be written after it. One frame's name that is refused costs only that frame. */
  async check(): Promise<void> {
    const frames = this.set.frames.filter((_, index) => inShard(index, this.rules.shard));
    const refusals: NameRefused[] = [];
    for (const frame of frames) {
      try {
        for (const path of this.#pathsOf(frame)) await this.#outputs.check(path);
      } catch (error) {
        if (!(error instanceof NameRefused)) throw error;
        refusals.push(error);
      }
    }
    if (refusals.length === this.set.frames.length) throw refusals[0];
  }

  /**
   * Removes what an earlier run made with other settings, before anything new is written, so that a run that is cut
   * short leaves no mixture. Outputs that this set will not make again are removed only with `overwrite`.
   */
  async begin(settings: unknown, tell: (sentence: string) => void): Promise<void> {
    const { command, folder, overwrite, suffixes } = this.rules;
    const { frames, problems, plan } = this.set;
    // The user gave neither of these two: they follow from the files, and from how the scores are aligned.
    this.#settings = hashData([
      command,
      { ...plan.options.prediction, inferred: undefined, fitted: undefined },
      settings,
    ]);
    const names = new Set(frames.map(({ name }) => name));
    const given = new Set(this.set.inputs.map((path) => resolve(path)));
    const refused = new Set(problems.filter(({ kind }) => kind !== "unpaired").map(({ path }) => resolve(path)));
    // This run was given some of the frame's files, and leaves it out because another is now damaged or gone.
    const isLost = ({ frame, sources }: Provenance) =>
      !names.has(frame) &&
      sources.some((path) => given.has(path)) &&
      sources.some((path) => refused.has(path) || !existsSync(path));
    const { outputs, beside } = await this.#list();
    const inTheWay = beside.find(
      ({ path, provenance: { frame, suffix } }) => names.has(frame) && suffixes.includes(suffix) && existsSync(path),
    );
    if (inTheWay && !overwrite) {
      throw new InputError(
        `${inTheWay.path}: ${inTheWay.provenance.command} wrote this, and ${command} would replace it. ` +
          "Name another --out, or pass --overwrite.",
      );
    }
    const other = outputs.filter(({ isOther }) => isOther);
    const foreign = other.find(({ provenance }) => !names.has(provenance.frame) && !isLost(provenance));
    if (foreign && !overwrite) {
      throw new InputError(
        `${folder}: It holds outputs that were made with other options, such as ${foreign.path}, and this run ` +
          "would not replace them. Name another --out, or pass --overwrite to remove them.",
      );
    }
    for (const { path, sha256, provenance, isOther } of outputs) {
      if (isOther || isLost(provenance)) await this.#outputs.discard(path, sha256);
    }
    if (other.length > 0)
      tell(`Removed ${formatCount(other.length, "file")} that an earlier run made with other options.`);
  }

  /** Shards share a folder with no lock, so a run with other options may have come in meanwhile. */
  async end(): Promise<void> {
    const other = (await this.#list()).outputs.find(({ isOther }) => isOther);
    if (!other) return;
    throw new InputError(
      `${this.rules.folder}: A run with other options wrote ${other.path} at the same time, so the folder is mixed. ` +
        "Give each run its own --out, and run both again.",
    );
  }

  /** The files of `detect` can lie `beside` those of `correct` and `fuse`. Only a PNG has the same name in both. */
  async #list() {
    const photos = new Set([...this.set.frames, ...this.set.photosOnly].map(({ name }) => name));
    // Another model's map of one of these photos counts as another option. That of another scene does not.
    const isOther = ({ settings, frame, model }: Provenance) =>
      settings !== this.#settings || (model !== this.#model && photos.has(frame));
    const all = await this.#outputs.list(isOther);
    const isOwn = ({ provenance }: (typeof all)[number]) =>
      (provenance.command === "detect") === (this.rules.command === "detect");
    return { outputs: all.filter(isOwn), beside: all.filter((output) => !isOwn(output)) };
  }

  /** What was kept under this key or stamp, if all of the frame's files are still as they were written. */
  async kept(frame: Frame, key: string): Promise<unknown> {
    const kept = await Promise.all(this.#pathsOf(frame).map((path) => this.#outputs.kept(path, key)));
    return kept.includes(undefined) ? undefined : kept[0];
  }

  async write(frame: Frame, files: Readonly<Record<string, Content>>, kept?: Checkpoint): Promise<void> {
    const { command, folder, suffixes } = this.rules;
    const read = [...frame.predictions.map(({ file }) => file), frame.photo, frame.sensor, frame.confidence];
    const sources = read.flatMap((file) => (file ? resolve(file.archive ?? file.path) : []));
    const writing = suffixes.map((suffix) => {
      const provenance = { command, settings: this.#settings, model: this.#model, frame: frame.name, suffix, sources };
      return this.#outputs.write(outputPath(folder, frame.name, suffix), files[suffix], { kept, provenance });
    });
    // All are awaited, or one could land after the frame's files have been discarded.
    for (const outcome of await Promise.allSettled(writing)) if (outcome.status === "rejected") throw outcome.reason;
    await this.discard(
      frame,
      SUFFIXES[command].filter((suffix) => !suffixes.includes(suffix)),
    );
  }

  /** A frame that is skipped keeps no output of an earlier run. */
  async discardingOnFailure<Result>(frame: Frame, work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (isInputError(error)) await this.discard(frame);
      throw error;
    }
  }

  async discard({ name }: Frame, suffixes = [...SUFFIXES[this.rules.command], ...this.rules.suffixes]): Promise<void> {
    for (const suffix of suffixes) await this.#outputs.discard(outputPath(this.rules.folder, name, suffix));
  }

  #pathsOf({ name }: Frame): string[] {
    return this.rules.suffixes.map((suffix) => outputPath(this.rules.folder, name, suffix));
  }
}

/** What a command may have written for a frame by default. Another format is another option, so `begin` removes its files. */
export const SUFFIXES = {
  detect: [".npz", ".png"],
  correct: [".npy", ".json"],
  fuse: [".npy", ".source.png"],
  steady: [".npy", ".flicker.png"],
} as const satisfies Record<Provenance["command"], readonly string[]>;
