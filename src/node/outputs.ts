// Each output has a small record of what we wrote there. That is how our own files are told from the user's, and how
// a run resumes. No two outputs share a record, so shards can write into one folder at once with no lock.
import { lstatSync, statSync } from "node:fs";
import { readdir, readFile, rename } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { InputError } from "../core/input-error.ts";
import type { Content } from "../formats/bytes.ts";
import { cacheFolder } from "./cache-folder.ts";
import { identityOf, stampOf } from "./disk.ts";
import { hashFile, sha256 } from "./hashes.ts";
import type { Checkpoint, Provenance } from "./output-record.ts";
import { Trials, withPartial, writeWhole } from "./write-whole.ts";

export interface OutputRules {
  /** Paths of files that must never be replaced. */
  readonly inputs: readonly string[];
  /** Replace files that we did not write, too. */
  readonly overwrite?: boolean;
  /** The folder of outputs, which then holds the records. Those of lone files go to the user's cache. */
  readonly folder?: string;
}

export const RECORDS = ".depth-inspector";

export class Outputs {
  private inputIdentities?: Set<string | undefined>;
  private readonly trials = new Trials();
  private readonly hashes = new Map<string, { stamp?: string; hash?: string }>();

  constructor(private readonly rules: OutputRules) {}

  /** Throws if the path cannot be written, or may not. */
  async check(path: string): Promise<void> {
    this.trials.check(path);
    if (this.rules.folder !== undefined) this.trials.check(this.recordPath(path));
    await this.replaceable(path);
  }

  async write(
    path: string,
    content: Content,
    about: { kept?: Checkpoint; provenance?: Provenance } = {},
  ): Promise<void> {
    this.trials.check(path);
    const record = { formatVersion: 1, sha256: sha256(content), replaced: await this.replaceable(path), ...about };
    await writeWhole(this.recordPath(path), JSON.stringify(record)).catch((error) => {
      // With a read-only home, a lone file is still written; replacing it will then take --overwrite.
      if (this.rules.folder !== undefined) throw error;
    });
    await writeWhole(path, content);
  }

  /** What was kept with the file under this key or stamp, if the file is still as we wrote it. */
  async kept(path: string, key: string): Promise<unknown> {
    const record = await readRecord(this.recordPath(path));
    if (!record?.kept || ![record.kept.key, record.kept.stamp].includes(key)) return undefined;
    return record.sha256 === (await this.hashOf(path)) ? record.kept.value : undefined;
  }

  /** The frames' outputs in the folder. One that `isOther` picks out is left out if the user has changed it since. */
  async list(isOther: (provenance: Provenance) => boolean) {
    const { folder = "" } = this.rules;
    const found = [];
    for (const name of await readdir(join(folder, RECORDS)).catch(() => [])) {
      const { provenance, sha256 } = (await readRecord(join(folder, RECORDS, name))) ?? {};
      if (!provenance) continue;
      const output = {
        path: outputPath(folder, provenance.frame, provenance.suffix),
        sha256,
        provenance,
        isOther: isOther(provenance),
      };
      if (!output.isOther || (await hashFile(output.path)) === sha256) found.push(output);
    }
    return found;
  }

  /** Removes an output of ours that no longer holds. Anything else stays. With `hash`, only that content goes. */
  async discard(path: string, hash?: string): Promise<void> {
    const own = this.isInput(path) ? undefined : await this.ownHash(path);
    if (!own || (hash !== undefined && own !== hash)) return;
    // Another shard may have written here since the check, so the file is taken aside and checked again.
    await withPartial(path, async (aside) => {
      await rename(path, aside).catch((error) => error.code === "ENOENT" || Promise.reject(error));
      const found = await hashFile(aside);
      if (found !== undefined && found !== own) await rename(aside, path);
    });
  }

  private async replaceable(path: string): Promise<string | undefined> {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    if (this.isInput(path)) throw new InputError(`${path}: this is one of the inputs, which are never overwritten.`);
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new InputError(`${path}: this is a folder or a device, and cannot be replaced by a file.`);
    }
    const own = await this.ownHash(path);
    if (own || this.rules.overwrite) return own;
    throw new InputError(`${path}: this file exists, and is not as Depth Inspector wrote it. --overwrite replaces it.`);
  }

  private isInput(path: string): boolean {
    const identity = identityOf(path);
    if (identity === undefined) return false;
    this.inputIdentities ??= new Set(this.rules.inputs.map(identityOf));
    return this.inputIdentities.has(identity);
  }

  private async ownHash(path: string): Promise<string | undefined> {
    const record = await readRecord(this.recordPath(path));
    const hash = record && (await this.hashOf(path));
    return hash && (hash === record.sha256 || hash === record.replaced) ? hash : undefined;
  }

  /** A file is checked before the work and again in its turn, and is read again only if it was touched between. */
  private async hashOf(path: string): Promise<string | undefined> {
    const [stamp, known] = [stampOf(path), this.hashes.get(path)];
    const hash = known && known.stamp === stamp ? known.hash : await hashFile(path);
    this.hashes.set(path, { stamp, hash });
    return hash;
  }

  private recordPath(path: string): string {
    const { folder } = this.rules;
    if (folder === undefined) return join(cacheFolder(), "outputs", sha256(resolve(path)));
    return join(folder, RECORDS, sha256(relative(folder, path)));
  }
}

async function readRecord(path: string) {
  const text = await readFile(path, "utf8").catch(() => undefined);
  return text === undefined ? undefined : (await import("./output-record.ts")).parseRecord(text);
}

/** Where a frame's output goes. A name from a split list or a ZIP may hold "..", which must not lead out of the folder. */
export function outputPath(folder: string, name: string, extension: string): string {
  const parts = `${name}${extension}`.split(process.platform === "win32" ? /[\\/]/ : "/");
  return join(folder, ...parts.map((part) => (part === ".." ? "__" : part)));
}
