// Brings the network's files into the browser, and keeps their parts for the next visit.
import { InputError } from "../../core/input-error.ts";
import { sha256Hex } from "../../formats/sha256.ts";
import { needsPhotoEncoder } from "../../network/architecture.ts";
import type { ModelFiles } from "../../network/model-files.ts";
import { readBodyInto } from "../response-body.ts";
import { PARTS_LIST, type Part, parsePartsList, partName } from "./model-parts.ts";

export class MissingEncoder extends InputError {
  constructor() {
    super(
      "The photo encoder is missing, so errors cannot be predicted. Start Depth Inspector once while online, or " +
        "download model.safetensors from huggingface.co/facebook/dinov2-small and start it with --encoder FOLDER.",
    );
  }
}

/** Fetches the network's files, of which the browser keeps the large ones. Progress is in bytes. */
export async function fetchModel(
  baseUrl: string,
  onProgress: (loaded: number, total: number) => void,
): Promise<ModelFiles> {
  const text = async (path: string, absent?: Error) => (await request(path, baseUrl, "no-cache", absent)).text();
  const listOf = async (folder: string, absent?: Error) => {
    const path = `${folder}/${PARTS_LIST}`;
    return { folder, parts: parsePartsList(await text(path, absent), path) };
  };
  const manifest = parseManifest(await text("weights/manifest.json"));
  const lists = await Promise.all([
    listOf("weights"),
    ...(needsPhotoEncoder(manifest) ? [listOf("encoder", new MissingEncoder())] : []),
  ]);
  const total = sizeOf(lists.flatMap(({ parts }) => parts));
  let loaded = 0;
  const count = (bytes: number) => {
    loaded += bytes;
    onProgress(loaded, total);
  };
  const [weights, encoder] = await Promise.all(lists.map(({ folder, parts }) => join(folder, parts, baseUrl, count)));
  return { manifest, weights, encoder };
}

export function parseManifest(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("manifest.json: the file is cut short, or is not JSON.");
  }
}

const sizeOf = (parts: readonly Part[]) => parts.reduce((sum, { bytes }) => sum + bytes, 0);

/** A kept part is checked as a fetched one is, so one that has rotted is fetched again. */
async function join(folder: string, parts: readonly Part[], baseUrl: string, count: (bytes: number) => void) {
  const cache = await openPartCache(new URL(`${folder}/`, baseUrl), parts.map(partName));
  const file = new Uint8Array(sizeOf(parts));
  await Promise.all(
    parts.map(async (part, index) => {
      const name = partName(part);
      const start = sizeOf(parts.slice(0, index));
      const place = file.subarray(start, start + part.bytes);
      if ((await cache.read(name, place)) && (await sha256Hex(place)) === part.sha256) count(part.bytes);
      else {
        const bytes = await readCounting(await request(`${folder}/${name}`, baseUrl, "no-store"), count);
        if ((await sha256Hex(bytes)) !== part.sha256) {
          throw new InputError(
            `${folder}/${name}: what arrived has the wrong SHA-256, so the server's copy is damaged.`,
          );
        }
        place.set(bytes);
        await cache.write(name, bytes);
      }
    }),
  );
  return file;
}

async function request(path: string, baseUrl: string, cache: RequestCache, absent?: Error): Promise<Response> {
  const response = await fetch(new URL(path, baseUrl), { cache }).catch(() => {
    throw new InputError(`${path}: the server did not answer. Is it still running?`);
  });
  // Many static hosts answer an unknown path with the page itself.
  if (response.status === 404 || response.headers.get("content-type")?.startsWith("text/html")) {
    throw absent ?? new InputError(`${path}: the server does not have this file.`);
  }
  if (!response.ok) throw new InputError(`${path}: the server answered with status ${response.status}.`);
  return response;
}

async function readCounting(response: Response, count: (bytes: number) => void): Promise<Uint8Array> {
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  try {
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch {
    throw new InputError(`${response.url}: the download broke off.`);
  }
}

interface PartCache {
  /** Says whether there was such a part, of that length. */
  read(name: string, into: Uint8Array): Promise<boolean | undefined>;
  write(name: string, bytes: Uint8Array): Promise<void>;
}

/**
 * The browser's copies of one folder's parts, without those that are no longer wanted. It never fails: with storage
 * that is full or forbidden, or over plain HTTP, parts are simply fetched again.
 */
async function openPartCache(folder: URL, wanted: readonly string[]): Promise<PartCache> {
  const urlOf = (name: string) => new URL(name, folder).href;
  const cache = await quietly(async () => {
    const opened = await caches.open(`depth-inspector parts ${folder}`);
    const urls = wanted.map(urlOf);
    for (const { url } of await opened.keys()) if (!urls.includes(url)) await opened.delete(url);
    return opened;
  });
  return {
    read: (name, into) => quietly(async () => readBodyInto(await cache?.match(urlOf(name)), into)),
    write: (name, bytes) =>
      quietly(async () => cache?.put(urlOf(name), new Response(bytes as Uint8Array<ArrayBuffer>))),
  };
}

function quietly<T>(task: () => Promise<T>): Promise<T | undefined> {
  return task().catch(() => undefined);
}
