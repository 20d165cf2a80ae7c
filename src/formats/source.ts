// The one way in which a file is read: a path, a size and a ranged read.
import type { StoredArray } from "./stored-array.ts";

/** A file that is read lazily. A dropped file, a ZIP's entry, the local server and the disk each provide one. */
export interface Source {
  /** With forward slashes. */
  readonly path: string;
  readonly size: number;
  /** Another program can open it by its path. */
  readonly isOnDisk?: boolean;
  /** Each whole read fills a new buffer, which the reader may keep and change. */
  readonly givesCopies?: boolean;
  /** A byte is reached only by inflating all those before it. */
  readonly isDeflated?: boolean;
  /** A bag's topic has images, and no bytes of its own. */
  readonly topic?: { readonly name: string; readonly bag: Source; open(): Promise<StoredArray[]> };
  /** The bytes from `start` up to `end`, or up to the file's end if that comes first. */
  read(start: number, end: number): Promise<Uint8Array>;
  /** Fills the bytes from `start` on, where the host can do that with no copy. Gives how many it filled. */
  readInto?(start: number, bytes: Uint8Array): number;
}

export function sourceFromBytes(path: string, bytes: Uint8Array): Source {
  return { path, size: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
}
