// The browser's copies of a model's parts.
import { checksumOf } from "../../core/checksum.ts";
import { type Part, partName, sizeOf } from "./model-parts.ts";

export interface PartCache {
  /** The whole file, and the places in it of the parts that were not kept, or that have rotted. */
  read(): Promise<{ file: Uint8Array; lacking: { part: Part; place: Uint8Array }[] }>;
  write(part: Part, bytes: Uint8Array): Promise<void>;
}

const CHECKSUM = "x-checksum";

/**
 * One file's parts, without those that are no longer wanted. It never fails: with storage that is full or forbidden,
 * or over plain HTTP, parts are simply fetched again.
 */
export async function openPartCache(folder: URL, parts: readonly Part[]): Promise<PartCache> {
  const urlOf = (part: Part) => new URL(partName(part), folder).href;
  const cache = await quietly(() => caches.open(`depth-inspector parts ${folder}`));
  const keptCopy = async (part: Part) => {
    const response = await cache?.match(urlOf(part));
    const blob = await response?.blob();
    return blob?.size === part.bytes ? { blob, checksum: response?.headers.get(CHECKSUM) } : undefined;
  };
  const dropOthers = async () => {
    const wanted = parts.map(urlOf);
    for (const { url } of (await cache?.keys()) ?? []) if (!wanted.includes(url)) await cache?.delete(url);
  };
  return {
    async read() {
      const [kept] = await Promise.all([
        Promise.all(parts.map((part) => quietly(() => keptCopy(part)))),
        quietly(dropOthers),
      ]);
      // Blobs are read straight into one array. Any other way takes twice the fresh memory, which is slow to touch.
      const join = () => new Blob(parts.map(({ bytes }, i) => kept[i]?.blob ?? new Uint8Array(bytes))).arrayBuffer();
      const joined = kept.some(Boolean) ? await quietly(join) : undefined;
      const file = new Uint8Array(joined ?? new ArrayBuffer(sizeOf(parts)));
      const lacking = parts
        .map((part, i) => ({ part, place: file.subarray(sizeOf(parts.slice(0, i)), sizeOf(parts.slice(0, i + 1))) }))
        .filter(({ place }, i) => !kept[i] || kept[i].checksum !== String(checksumOf(place)));
      return { file, lacking };
    },
    write: (part, bytes) =>
      quietly(async () => {
        const headers = { [CHECKSUM]: String(checksumOf(bytes)) };
        await cache?.put(urlOf(part), new Response(bytes as Uint8Array<ArrayBuffer>, { headers }));
      }),
  };
}

async function quietly<T>(task: () => Promise<T>): Promise<T | undefined> {
  try {
    return await task();
  } catch {
    return undefined;
  }
}
