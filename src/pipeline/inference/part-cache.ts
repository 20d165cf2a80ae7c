// The browser's copies of a model's parts. They are private files of the origin, which a worker reads a piece at a
// time. The Cache API would pass all of them through the browser's own process, and into fresh memory.
import { checksumOf } from "../../core/checksum.ts";
import { type FileBytes, readOnDemand } from "../../core/file-bytes.ts";
import { type Part, partName } from "./model-parts.ts";

export interface PartCache {
  /** Undefined if it was not kept, or has rotted. */
  open(part: Part): Promise<FileBytes | undefined>;
  write(part: Part, bytes: Uint8Array): Promise<void>;
  /** Ends the use of what was opened. A file can be open only once, so other tabs wait for this. */
  close(): void;
}

/** A `FileSystemSyncAccessHandle`, which the DOM's types lack since only workers have it. */
interface OpenFile {
  read(target: ArrayBufferView, place: { at: number }): number;
  write(source: ArrayBufferView, place: { at: number }): number;
  getSize(): number;
  truncate(size: number): void;
  close(): void;
}

type Entry = FileSystemFileHandle & { createSyncAccessHandle(): Promise<OpenFile> };

/** A kept file is its part, and then its checksum as an int32. */
const SEAL_BYTES = 4;
/** For another tab to be done with the files. After that, those that it holds are fetched. */
const LONGEST_WAIT_MS = 10_000;

/**
 * One file's parts, without those that are no longer wanted. It never fails: with storage that is full or forbidden,
 * or over plain HTTP, parts are simply fetched again.
 */
export async function openPartCache(folder: URL, parts: readonly Part[]): Promise<PartCache> {
  const name = `depth-inspector parts ${encodeURIComponent(folder.pathname)}`;
  /** Chromium never answers for an entry that is collected while it works. */
  const entries: FileSystemHandle[] = [];
  const held = <Handle extends FileSystemHandle>(entry: Handle) => {
    entries.push(entry);
    return entry;
  };
  const [unlock, directory] = await Promise.all([
    quietly(() => lock(name)),
    quietly(async () => held(await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true })),
  ]);
  const files = new Map<Part, Promise<OpenFile | undefined>>();
  const fileOf = (part: Part) => {
    const opening = async () => {
      const entry = (await directory?.getFileHandle(partName(part), { create: true })) as Entry | undefined;
      return entry && held(entry).createSyncAccessHandle();
    };
    if (!files.has(part)) files.set(part, quietly(opening));
    return files.get(part);
  };
  const dropOthers = async () => {
    const wanted = parts.map(partName);
    for await (const kept of directory?.keys() ?? []) if (!wanted.includes(kept)) await directory?.removeEntry(kept);
    // Version 0.1.0 kept its parts there.
    await caches.delete(`depth-inspector parts ${folder}`);
  };
  let dropping: Promise<void> | undefined;

  return {
    open: (part) =>
      quietly(async () => {
        const file = await fileOf(part);
        if (file?.getSize() !== part.bytes + SEAL_BYTES) return undefined;
        const kept = readOnDemand(part.bytes, (at, target) => file.read(target, { at }));
        const seal = new Int32Array(1);
        file.read(seal, { at: part.bytes });
        return seal[0] === checksumOf(kept) ? kept : undefined;
      }),
    write: (part, bytes) =>
      quietly(async () => {
        dropping ??= quietly(dropOthers);
        await dropping;
        const file = await fileOf(part);
        file?.truncate(0);
        file?.write(bytes, { at: 0 });
        file?.write(Int32Array.of(checksumOf(bytes)), { at: bytes.length });
      }),
    close() {
      void Promise.allSettled([...files.values()].map(async (file) => (await file)?.close())).then(unlock);
    },
  };
}

/** Waits for its turn, and gives the way to end that. */
function lock(name: string): Promise<() => void> {
  return new Promise((granted, refused) => {
    const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
    navigator.locks
      .request(name, { signal }, () => new Promise<void>((unlock) => granted(() => unlock())))
      .catch(refused);
  });
}

async function quietly<T>(task: () => Promise<T>): Promise<T | undefined> {
  try {
    return await task();
  } catch {
    return undefined;
  }
}
