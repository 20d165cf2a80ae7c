// Downloads, checks and keeps the photo encoder.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../core/input-error.ts";
import { cacheFolder } from "./cache-folder.ts";
import { systemCause } from "./disk.ts";
import { DownloadFailure, type DownloadOptions, download, LONGEST_WAIT_MS, sizeOf, type Wanted } from "./download.ts";
import { withFolderLock } from "./folder-lock.ts";
import { toHalfPrecision } from "./half-precision.ts";
import { hashFile } from "./hashes.ts";
import { remove } from "./leftovers.ts";
import { makeFolder, Trials, WriteError, writeWhole } from "./write-whole.ts";

export const ENCODER_FILE = "model.safetensors";

/** One exact file of a Hugging Face repository. */
export interface PinnedFile {
  readonly repository: string;
  readonly revision: string;
  readonly bytes: number;
  readonly sha256: string;
  /** Of what `toHalfPrecision` makes of it. */
  readonly halfSha256: string;
}

const DINOV2_SMALL: PinnedFile = {
  repository: "facebook/dinov2-small",
  revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
  bytes: 88_249_960,
  sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
  halfSha256: "176c42dee02164910951ae39c4d9f2bcadc7c2fba4a2dafd6c8588ef0f3e703b",
};

export interface EncoderOptions extends DownloadOptions {
  /** Holds the encoder, and replaces the download. */
  readonly folder?: string;
}

/**
 * The path of a verified copy of the photo encoder, in half precision. A missing or corrupt copy in the cache is made
 * again, from the named folder or from a new download.
 */
export async function ensureEncoder(options: EncoderOptions = {}, pinned = DINOV2_SMALL): Promise<string> {
  const host = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const url = `${host}/${pinned.repository}/resolve/${pinned.revision}/${ENCODER_FILE}`;

  const folder = options.folder || process.env.DEPTH_INSPECTOR_ENCODER;
  const named = folder && (folder.endsWith(".safetensors") ? folder : join(folder, ENCODER_FILE));
  if (named) {
    const digest = await hashFile(named);
    if (digest === pinned.halfSha256) return named;
    if (digest !== pinned.sha256) {
      const cause = digest
        ? "it is damaged, or is another model than the photo encoder"
        : "there is no readable file here";
      throw new InputError(`${named}: ${cause}. The right file is ${url}`);
    }
  }

  const cached = join(cacheFolder(), `${pinned.revision}-half`, ENCODER_FILE);
  if ((await hashFile(cached)) === pinned.halfSha256) return cached;
  try {
    if (named) await writeWhole(cached, toHalfPrecision(await readFile(named), ENCODER_FILE));
    else await downloadOnce({ ...pinned, url }, cached, options);
    return cached;
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof DownloadFailure) {
      throw new InputError(
        `The photo encoder could not be downloaded: ${error.message}. ` +
          `Try again, or save ${url} in a folder and name that with --encoder.`,
      );
    }
    if (!(error instanceof WriteError || (error instanceof Error && "syscall" in error))) throw error;
    // A cluster's nodes may have no home to write to. The original serves as well, at twice the size.
    if (named) return named;
    const cause =
      error instanceof WriteError ? error.message : `${cached}: it cannot be written: ${systemCause(error)}.`;
    throw new InputError(`${cause} DEPTH_INSPECTOR_CACHE names another folder.`);
  }
}

/** The shards of a job array may all start on an empty cache. One of them downloads, and the others watch it. */
async function downloadOnce(wanted: PinnedFile & Wanted, cached: string, options: EncoderOptions): Promise<void> {
  const folder = dirname(cached);
  const arriving = join(folder, "download");
  const work = async () => {
    if ((await hashFile(cached)) === wanted.halfSha256) return;
    new Trials().check(cached);
    await writeWhole(cached, toHalfPrecision(await download(wanted, arriving, options), ENCODER_FILE));
    remove(arriving);
  };
  let seen: { bytes: number; at: number } | undefined;
  const watch = () => {
    options.signal?.throwIfAborted();
    if (!seen) options.onNote?.("Another run is downloading the photo encoder, so this one waits for it.");
    const bytes = sizeOf(arriving);
    if (bytes !== seen?.bytes) seen = { bytes, at: Date.now() };
    if (Date.now() - seen.at > 2 * LONGEST_WAIT_MS) throw new DownloadFailure("other runs are trying, and get nothing");
    if (bytes > 0) options.onProgress?.(bytes, wanted.bytes);
  };
  makeFolder(folder);
  await withFolderLock(folder, work, watch);
}
