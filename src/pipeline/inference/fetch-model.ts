// Brings the network's files into the browser, and keeps their parts for the next visit.
import { copyBytes, joinedBytes } from "../../core/file-bytes.ts";
import { InputError } from "../../core/input-error.ts";
import { sha256Hex } from "../../formats/sha256.ts";
import { needsPhotoEncoder } from "../../network/architecture.ts";
import type { ModelFiles } from "../../network/model-files.ts";
import { PARTS_LIST, type Part, parsePartsList, partName, sizeOf } from "./model-parts.ts";
import { openPartCache, type PartCache } from "./part-cache.ts";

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
  // All three are asked for at once, though a model that holds its own encoder has no use for the last.
  const encoderList = listOf("encoder", new MissingEncoder());
  const weightsList = listOf("weights");
  for (const list of [encoderList, weightsList]) list.catch(() => {});
  const manifest = parseManifest(await text("weights/manifest.json"));
  const lists = await Promise.all([weightsList, ...(needsPhotoEncoder(manifest) ? [encoderList] : [])]);
  const total = sizeOf(lists.flatMap(({ parts }) => parts));
  let loaded = 0;
  const count = (bytes: number) => {
    loaded += bytes;
    onProgress(loaded, total);
  };
  const caches: PartCache[] = [];
  // In one order, or two tabs could each hold what the other waits for.
  for (const { folder, parts } of lists) caches.push(await openPartCache(new URL(`${folder}/`, baseUrl), parts));
  const close = () => {
    for (const cache of caches) cache.close();
  };
  const fetching = lists.map(({ folder, parts }, i) =>
    parts.map(async (part) => {
      const kept = await caches[i].open(part);
      if (kept) count(part.bytes);
      return kept ?? download(`${folder}/${partName(part)}`, part, { baseUrl, cache: caches[i], count });
    }),
  );
  try {
    const [own, encoder] = await Promise.all(fetching.map(async (parts) => joinedBytes(await Promise.all(parts))));
    const [first, ...more] = lists[0].parts;
    // The trained weights are few, and some are read long after the files are closed.
    const weights = new Uint8Array(own.length);
    copyBytes(own, 0, weights);
    return { manifest, weights, encoder, weightsSha256: more.length === 0 ? first?.sha256 : undefined, close };
  } catch (error) {
    // The other parts still arrive, and are kept for the next try.
    void Promise.allSettled(fetching.flat()).then(close);
    throw error;
  }
}

export function parseManifest(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("manifest.json: the file is cut short, or is not JSON.");
  }
}

async function download(
  path: string,
  part: Part,
  { baseUrl, cache, count }: { baseUrl: string; cache: PartCache; count(bytes: number): void },
): Promise<Uint8Array> {
  const bytes = await readCounting(await request(path, baseUrl, "no-store"), count);
  if ((await sha256Hex(bytes)) !== part.sha256) {
    throw new InputError(`${path}: what arrived has the wrong SHA-256, so the server's copy is damaged.`);
  }
  await cache.write(part, bytes);
  return bytes;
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
