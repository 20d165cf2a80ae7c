import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../depth/input-error.ts";
import { cacheFolder } from "./cache-folder.ts";

export const ENCODER_FILE = "model.safetensors";

/** One exact file of a Hugging Face repository. */
export interface PinnedFile {
  readonly repository: string;
  readonly revision: string;
  readonly bytes: number;
  readonly sha256: string;
}

const DINOV2_SMALL: PinnedFile = {
  repository: "facebook/dinov2-small",
  revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
  bytes: 88_249_960,
  sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
};

export interface EncoderOptions {
  /** Holds the encoder, and replaces the download. */
  readonly folder?: string;
  /** In bytes, and only during a download. */
  readonly onProgress?: (loaded: number, total: number) => void;
  readonly signal?: AbortSignal;
}

/** The path of a verified copy of the photo encoder. A missing or corrupt copy in the cache is downloaded again. */
export async function ensureEncoder(options: EncoderOptions = {}, pinned = DINOV2_SMALL): Promise<string> {
  const host = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const url = `${host}/${pinned.repository}/resolve/${pinned.revision}/${ENCODER_FILE}`;

  const folder = options.folder || process.env.DEPTH_INSPECTOR_ENCODER;
  if (folder) {
    const path = folder.endsWith(".safetensors") ? folder : join(folder, ENCODER_FILE);
    const digest = await hashFile(path);
    if (digest === pinned.sha256) return path;
    const cause = digest
      ? "it is damaged, or is another model than the photo encoder"
      : "there is no readable file here";
    throw new InputError(`${path}: ${cause}. The right file is ${url}`);
  }

  const path = join(cacheFolder(), pinned.revision, ENCODER_FILE);
  if ((await hashFile(path)) === pinned.sha256) return path;
  try {
    await download(url, path, pinned, options);
    return path;
  } catch (error) {
    options.signal?.throwIfAborted();
    const { message, cause } = error as Error;
    throw new InputError(
      `The photo encoder could not be downloaded: ${cause instanceof Error ? cause.message : message}. ` +
        `Try again, or save ${url} in a folder and name that with --encoder.`,
    );
  }
}

/** Undefined where there is no readable file. */
async function hashFile(path: string): Promise<string | undefined> {
  const hash = createHash("sha256");
  return pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash).then(
    () => hash.digest("hex"),
    () => undefined,
  );
}

async function download(url: string, path: string, pinned: PinnedFile, { onProgress, signal }: EncoderOptions) {
  await mkdir(dirname(path), { recursive: true });
  const response = await fetch(url, { signal });
  if (!response.ok || !response.body) throw new Error(`the server answered with status ${response.status}`);
  async function* counted(chunks: AsyncIterable<Uint8Array>) {
    let loaded = 0;
    for await (const chunk of chunks) {
      loaded += chunk.length;
      if (loaded > pinned.bytes) throw new Error("the server sent a larger file than the pinned one");
      onProgress?.(loaded, pinned.bytes);
      yield chunk;
    }
  }
  // Each process writes its own file, so the shards of a job array can all start on an empty cache.
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await pipeline(response.body, counted, createWriteStream(partial));
    if ((await hashFile(partial)) !== pinned.sha256) throw new Error("what arrived has the wrong SHA-256");
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
