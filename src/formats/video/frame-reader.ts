// Gives any frame of a clip. A frame needs all since its key frame, so decoders stay open and the latest frames are kept.
import { LRUCache } from "lru-cache";
import { isInputError } from "../../core/input-error.ts";
import { lastUpTo } from "../../core/search.ts";
import { fileError } from "../file-error.ts";
import type { Clip } from "./clip.ts";
import type { RawFrame, VideoDecoding } from "./raw-frame.ts";

/** A frame's partners lie up to so many frames either way. */
const NEAR = 32;
/** A new decoder keeps so many frames before the wanted one, for a user who steps backwards. */
const BEHIND = 8;
const IDLE_MS = 20_000;

interface Cursor {
  readonly reader: FrameReader;
  readonly frames: ReturnType<VideoDecoding>;
  /** The first frame whose pixels it gives, and the next frame of all. */
  readonly first: number;
  next: number;
}

// Both limits hold for all the clips of a thread together, so neither grows with a clip or a set.
const kept = new LRUCache<string, RawFrame>({
  maxSize: 96 * 2 ** 20,
  max: 4 * NEAR,
  sizeCalculation: ({ samples }) => samples.byteLength,
});
const idle = new LRUCache<Cursor, true>({
  max: 6,
  ttl: IDLE_MS,
  ttlAutopurge: true,
  dispose: (_, cursor, reason) => reason === "delete" || close(cursor),
});
let readers = 0;

function close({ frames }: Cursor): void {
  frames.return().catch(() => {});
}

export class FrameReader {
  readonly #clip: Clip;
  readonly #decode: VideoDecoding;
  readonly #id = readers++;
  /** By key frame: the first frame after it that cannot be decoded. Those up to the next key frame build on that one. */
  readonly #damage = new Map<number, number>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(clip: Clip, decode: VideoDecoding) {
    this.#clip = clip;
    this.#decode = decode;
  }

  async read(index: number): Promise<RawFrame> {
    const known = () => kept.get(`${this.#id} ${index}`);
    const frame = known() ?? this.#queue.then(() => known() ?? this.#decodeUpTo(index));
    if (frame instanceof Promise) this.#queue = frame.catch(() => {});
    return frame;
  }

  async #decodeUpTo(index: number): Promise<RawFrame> {
    const { source, times, keys } = this.#clip;
    const key = keys[lastUpTo(keys, index)];
    if (index < (this.#damage.get(key) ?? times.length)) {
      const frame = await this.#advance(this.#cursorFor(index, key), index, key);
      if (frame) return frame;
    }
    const from = this.#damage.get(key) ?? index;
    const last = (keys.find((later) => later > key) ?? times.length) - 1;
    const place = `from frame ${from} (${(times[from] - times[0]).toFixed(2)} s) to frame ${last}`;
    throw fileError(source, `the video is damaged ${place}, so frame ${index} cannot be read.`);
  }

  #cursorFor(index: number, key: number): Cursor {
    const [open] = [...idle.keys()]
      .filter(({ reader, first, next }) => reader === this && Math.max(first, next) <= index && next >= key - NEAR)
      .sort((a, b) => b.next - a.next);
    if (open && idle.delete(open)) return open;
    const first = Math.max(index - BEHIND, key);
    return { reader: this, frames: this.#decode(this.#clip, key, first), first, next: key };
  }

  async #advance(cursor: Cursor, index: number, key: number): Promise<RawFrame | undefined> {
    const { times, keys } = this.#clip;
    while (true) {
      const { value } = await cursor.frames.next().catch((error) => {
        if (isInputError(error)) throw error;
        return { value: undefined };
      });
      const at = value ? frameAt(times, value.time) : times.length;
      if (at < cursor.next) continue;
      if (at > cursor.next || !value) {
        close(cursor);
        const damaged = keys[lastUpTo(keys, cursor.next)];
        this.#damage.set(damaged, cursor.next);
        if (damaged === key) return undefined;
        // The damage lies before the wanted frame's key frame, where a new decoder can start.
        const frames = this.#decode(this.#clip, key, index);
        return this.#advance({ reader: this, frames, first: index, next: key }, index, key);
      }
      cursor.next++;
      if (value.frame && at >= index - NEAR) kept.set(`${this.#id} ${at}`, value.frame);
      if (at < index) continue;
      if (cursor.next < times.length) idle.set(cursor, true);
      else close(cursor);
      return value.frame;
    }
  }
}

/** The frame whose time is nearest, since decoders round. -1 for one that was trimmed away. */
function frameAt(times: readonly number[], time: number): number {
  const before = lastUpTo(times, time);
  if (before < 0) return times[0] - time < 1e-3 ? 0 : -1;
  if (before === times.length - 1) return time - times[before] < 1e-3 ? before : times.length;
  return time - times[before] < times[before + 1] - time ? before : before + 1;
}
