// Ranged reads of a compressed stream, which can be inflated only in order.
import type { Inflate, Unzlib } from "fflate";
import { joinBytes } from "./bytes.ts";
import type { DeflateFormat } from "./codec-types.ts";
import { viaLibrary } from "./file-error.ts";
import type { Source } from "./source.ts";

// A piece grows at most a thousandfold, which bounds what is held beyond the range that was asked for.
const PIECE = 16_384;
const READ_AHEAD = 16 * PIECE;
/** A mark takes up to 1 MB. */
const MARKS = { most: 20, leastGap: 2 ** 21 };

/** A place in the stream, with all that it takes to go on from there. */
interface Mark {
  readonly inflater: Inflate | Unzlib;
  /** How many bytes have gone in, and how many have come out. */
  taken: number;
  given: number;
}

/** A read goes on from the nearest place before it that was marked, so stepping back does not start the stream again. */
export function inflatingSource(compressed: Source, size: number, format: DeflateFormat): Source {
  /** In the stream's order. */
  let marks: readonly Mark[] = [];
  let place: Mark | undefined;
  /** The last bytes that came out. */
  let piece: Uint8Array = new Uint8Array();
  let ahead: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  let queue: Promise<unknown> = Promise.resolve();

  async function placeBefore(start: number): Promise<Mark> {
    const nearest = marks.findLast(({ given }) => given <= start);
    if (place && place.given - piece.length <= start && place.given >= (nearest?.given ?? 0)) return place;
    piece = new Uint8Array();
    if (nearest) return copyOf(nearest);
    const { Inflate, Unzlib } = await import("fflate");
    return { inflater: format === "deflate" ? new Unzlib() : new Inflate(), taken: 0, given: 0 };
  }

  async function advance(at: Mark): Promise<void> {
    if (at.taken < ahead.start || at.taken >= ahead.start + ahead.bytes.length) {
      ahead = { start: at.taken, bytes: await compressed.read(at.taken, at.taken + READ_AHEAD) };
    }
    piece = new Uint8Array();
    at.inflater.ondata = (part) => {
      piece = part;
    };
    const offset = at.taken - ahead.start;
    at.taken += PIECE;
    at.inflater.push(ahead.bytes.subarray(offset, offset + PIECE), at.taken >= compressed.size);
    at.given += piece.length;
    marks = withMark(marks, at);
  }

  async function read(start: number, end: number): Promise<Uint8Array> {
    const at = await placeBefore(start);
    place = at;
    const parts: Uint8Array[] = [];
    while (true) {
      const pieceStart = at.given - piece.length;
      const part = piece.subarray(Math.max(start - pieceStart, 0), Math.max(end - pieceStart, 0));
      if (part.length > 0) parts.push(part);
      if (at.given >= end || at.taken >= compressed.size) return joinBytes(parts);
      await advance(at);
    }
  }

  return {
    path: compressed.path,
    size,
    read(start, end) {
      const result = queue.then(() => viaLibrary(compressed, () => read(start, Math.min(end, size))));
      queue = result.catch(() => (place = undefined));
      return result;
    },
  };
}

/** Marks thin out with their distance from the place, so that a step back costs about as much as the same step on. */
function withMark(marks: readonly Mark[], place: Mark): readonly Mark[] {
  const distanceTo = (given: number) => Math.abs(place.given - given);
  if (place.given < MARKS.leastGap || marks.some(({ given }) => distanceTo(given) < MARKS.leastGap)) return marks;
  const all = [...marks, copyOf(place)].sort((a, b) => a.given - b.given);
  if (all.length <= MARKS.most) return all;
  const worths = all.map(
    ({ given }, i) => ((all[i + 1]?.given ?? Infinity) - (all[i - 1]?.given ?? 0)) / distanceTo(given),
  );
  return all.toSpliced(worths.indexOf(Math.min(...worths)), 1);
}

/** An inflater's state is plain data, apart from its callback. That is private to fflate, which is therefore pinned. */
function copyOf({ inflater, ...counts }: Mark): Mark {
  const state = structuredClone({ ...inflater, ondata: undefined });
  return { ...counts, inflater: Object.setPrototypeOf(state, Object.getPrototypeOf(inflater)) };
}
