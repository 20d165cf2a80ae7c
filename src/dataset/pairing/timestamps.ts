// Finds each file's time, and matches files by it.
import { fileError } from "../../formats/file-error.ts";
import { readRealSenseMetadata } from "../../formats/realsense.ts";
import type { Source } from "../../formats/source.ts";
import { numberIn, readRows, type TextRow } from "../../formats/text.ts";
import type { FoundFile } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import type { Column, Item, Named, Pairing } from "./items.ts";
import { extensionOf, folderOf, stemOf, tidyPath, withoutExtension } from "./paths.ts";
import { frameWords, hintIn, wordsOf } from "./words.ts";

interface Stamp {
  readonly time: number;
  /** The file's path as listed, or its counter. With neither, stamps go to files in order. */
  readonly file?: string;
  readonly counter?: string;
}

const TIME_WORD = /^(times?|timestamps?|stamps?|associat(e|ed|ions?))$/;

/** rgb.txt, depth.csv, timestamps.txt, color_times.csv, associations.txt, and the data.csv of a folder called data. */
export function mayListTimes({ path }: Source, images: readonly FoundFile[]): boolean {
  const stem = stemOf(path);
  if (extensionOf(path) === "json" || !frameWords(stem).every((word) => TIME_WORD.test(word))) return false;
  if (stem === "data")
    return images.some(({ source }) => tidyPath(source.path).startsWith(`${withoutExtension(tidyPath(path))}/`));
  return /^(rgb|colou?r|depth|images?)$/i.test(stem) || wordsOf(stem).some((word) => TIME_WORD.test(word));
}

/** Gives a time to each item that a list, its own metadata or its name stamps. */
export async function stampItems(columns: readonly Column[], { texts, probe, notes }: Pairing): Promise<void> {
  const images = columns.flatMap(({ items }) => items.map(({ file }) => file));
  const hasPhotos = columns.some(({ role }) => role === "photo");
  const empty: Source[] = [];
  for (const { source } of texts.filter((text) => mayListTimes(text.source, images))) {
    const rows = await readRows(source);
    const stamps = readStamps(source, rows);
    if (stamps.length === 0 && rows.length <= 1 && !rows[0]?.cells.some(isFileName)) empty.push(source);
    if (new Set(stamps.map(({ time }) => time)).size < stamps.length / 2) continue;
    for (const column of columns) applyStamps(source, stamps, column, columns, hasPhotos);
  }
  for (const item of columns.flatMap(({ items }) => items)) {
    const metadata = item.time === undefined ? probe.metadataOf(item.file) : undefined;
    const time = metadata ? (await readRealSenseMetadata(metadata)).time : Number.NaN;
    if (Number.isFinite(time)) item.time = time;
  }
  // Files that were meant to pair by time would pair by their counters, which is wrong as often as not.
  const isTimed = ({ items }: Column) => items.some(({ time, name }) => (time ?? timeInName(name)) !== undefined);
  const references = columns.filter(({ role }) => role === "truth" || role === "sensor");
  const others = columns.filter(({ role }) => role === "photo" || role === "prediction");
  for (const source of empty) {
    if (references.some((column) => isTimed(column) !== others.some(isTimed)))
      throw fileError(source, "it lists no times, so the files cannot be paired by time. Fill it, or remove it.");
    notes.push(`${source.path} lists nothing, so it gives no file a time.`);
  }
}

/** A name such as 1305031452.791720, or the same in milliseconds, microseconds or nanoseconds. */
export function timeInName(name: string): number | undefined {
  const digits = /(?<!\d)1\d{9}(\.\d+|\d{3}(\.\d+)?|\d{6}|\d{9})(?![\d/])/.exec(name)?.[0];
  return digits === undefined ? undefined : inSeconds(Number(digits));
}

/** Undefined where the item has no time, or one of a clock whose unit is not known. */
export function secondsOf({ recorded, time, name }: Item): number | undefined {
  return recorded?.time ?? (time !== undefined && time > EPOCH ? time : timeInName(name));
}

export function inSeconds(time: number): number {
  return time > 1e11 ? inSeconds(time / 1000) : time;
}

function readStamps(source: Source, rows: readonly TextRow[]): Stamp[] {
  const perRow = rows.map(({ cells }) => stampsIn(cells.filter(Boolean)));
  // A file whose time cannot be read would be paired wrongly, or not at all.
  const isTimed = perRow.some((stamps) => stamps.length > 0);
  const seemsTime = (cell: string) => !isFileName(cell) && (cell.match(/\p{Nd}/gu)?.length ?? 0) > 9;
  const broken = rows.find(
    ({ cells }, i) => perRow[i].length === 0 && cells.some(isFileName) && (isTimed || cells.some(seemsTime)),
  );
  if (broken)
    throw fileError(source, `line ${broken.line} has no timestamp that can be read: ${broken.cells.join(" ")}`);
  const rounded = rows.find(({ cells }) => cells.some((cell) => /^\d[.,]\d{1,7}E\+\d+$/.test(cell)));
  if (rounded)
    throw fileError(source, `line ${rounded.line} has a timestamp that a spreadsheet has rounded. Use the original.`);
  return perRow.flat();
}

function isFileName(cell: string): boolean {
  return /\.(png|jpe?g|webp|heic|tiff?|exr|p[fgp]m|np[yz]|raw|bin|dpt|mat|h5|hdf5)$/i.test(cell);
}

function stampsIn(cells: readonly string[]): Stamp[] {
  const date = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(\.\d+)?Z?$/.exec(cells.join(" "));
  if (date) return [{ time: Date.parse(`${date[1]}T${date[2]}Z`) / 1000 + Number(date[3] ?? 0) }];
  const files = cells.filter(isFileName);
  const numbers = cells.filter((cell) => !Number.isNaN(numberIn(cell)));
  const seconds = (cell: string) => inSeconds(numberIn(cell));
  if (files.length > 0 && files.length === numbers.length)
    return files.map((file, i) => ({ file, time: seconds(numbers[i]) }));
  if (numbers.length === 1 && cells.length === 1) return [{ time: seconds(numbers[0]) }];
  if (numbers.length !== 2 || files.length > 1 || cells.length > files.length + 2) return [];
  // Of a counter and a time, the time has a fraction or is of a date's size; failing that, it comes last.
  const time = numbers.find((cell) => /[.,]/.test(cell) || numberIn(cell) > 1e9) ?? numbers[1];
  return [{ time: seconds(time), file: files[0], counter: String(Number(numbers[time === numbers[0] ? 1 : 0])) }];
}

function applyStamps(
  list: Source,
  stamps: Stamp[],
  column: Column,
  columns: readonly Column[],
  hasPhotos: boolean,
): void {
  const folder = folderOf(tidyPath(list.path));
  const pathOf = (item: Item) => withoutExtension(tidyPath(item.ref.path));
  const isNear = (item: Item) => pathOf(item).startsWith(folder);
  const byPath = new Map(stamps.map(({ file = "", time }) => [withoutExtension(tidyPath(folder + file)), time]));
  const near = column.items.filter((item) => !item.recorded && isNear(item));
  for (const item of near) item.time = byPath.get(pathOf(item)) ?? item.time;

  // Without folders in its rows, a list is about the files that its own name or place says.
  const subject = hintIn(stemOf(list.path)) ?? hintIn(stamps[0]?.file ?? "");
  const isAlone = columns.every((other) => other === column || !other.items.some(isNear));
  const isRecorded = ({ ref }: Item) =>
    column.role !== "prediction" || hintIn(folderOf(ref.path).split("/").at(-2) ?? "") === "depth";
  const aboutPhotos = subject === "photo" || (!subject && hintIn(folder.split("/").at(-2) ?? "") === "photo");
  if (aboutPhotos && !hasPhotos && column.role === "prediction") {
    // Predictions are named after their photos, and stand in for them.
    stampByName(column.items, stamps, false);
  } else if (subject ? aboutPhotos === (column.role === "photo") : isAlone) {
    const folders = groupBy(
      near.filter((item) => aboutPhotos || !subject || isRecorded(item)),
      ({ ref }) => folderOf(ref.path),
    );
    if (folders.size === 1 && !stamps[0]?.file?.includes("/")) stampByName([...folders.values()][0], stamps, true);
  }
}

function stampByName(items: readonly Item[], stamps: readonly Stamp[], mayGoInOrder: boolean): void {
  const keyOf = (path: string) => frameWords(stemOf(tidyPath(path))).join();
  const times = new Map(stamps.map(({ file, counter, time }) => [file ? keyOf(file) : counter, time]));
  const inOrder = mayGoInOrder && times.has(undefined) && stamps.length === items.length;
  for (const [i, item] of items.entries()) {
    const key = keyOf(item.ref.path);
    item.time ??= inOrder ? stamps[i].time : (times.get(key) ?? times.get(key.split(",").at(-1)));
  }
}

const EPOCH = 1e8;
/** The TUM benchmark's tolerance, and the most that is allowed where frames are far apart. In seconds. */
const USUAL_GAP = 0.02;
const LARGEST_GAP = 0.05;

/** Each anchor with the item that is nearest in time, if that is within about half a frame and is nearer to no other. */
export function matchTimes<A extends Named, B extends Named>(anchors: readonly A[], items: readonly B[]): Map<A, B> {
  const [first, second] = [timeline(anchors), timeline(items)];
  const period = Math.min(...[first, second].map((line) => medianStep(line.map(({ time }) => time))));
  // A clock that does not count from 1970 has no known unit.
  const isWallClock = first[0].time > EPOCH;
  const tolerance = isWallClock ? Math.min(Math.max(0.6 * period, USUAL_GAP), LARGEST_GAP) : period / 2;

  const candidates: { anchor: A; item: B; gap: number }[] = [];
  let next = 0;
  for (const { named, time } of first) {
    while (next < second.length && second[next].time < time) next++;
    for (const near of second.slice(Math.max(next - 1, 0), next + 1)) {
      const gap = Math.abs(near.time - time);
      if (gap <= tolerance) candidates.push({ anchor: named, item: near.named, gap });
    }
  }
  const pairs = new Map<A, B>();
  const taken = new Set<B>();
  for (const { anchor, item } of candidates.sort((a, b) => a.gap - b.gap)) {
    if (pairs.has(anchor) || taken.has(item)) continue;
    pairs.set(anchor, item);
    taken.add(item);
  }
  return pairs;
}

function timeline<T extends Named>(all: readonly T[]): { named: T; time: number }[] {
  return all
    .flatMap((named) => (named.time === undefined ? [] : [{ named, time: named.time }]))
    .sort((a, b) => a.time - b.time);
}

function medianStep(times: readonly number[]): number {
  const steps = times.slice(1).map((time, i) => time - times[i]);
  return steps.sort((a, b) => a - b)[steps.length >> 1] ?? Number.POSITIVE_INFINITY;
}
