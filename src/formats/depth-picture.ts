// A picture of depth, as demos save it: finds the map in it, beside its photo or alone, and reads its levels back.
import type { Photo } from "../core/depth-map.ts";
import { type ColourTable, colourTables } from "./colour-tables.ts";

/** The part of a picture that shows the map, and the part that shows its photo, if any. */
export interface DepthPicture {
  readonly table: ColourTable;
  readonly map: Panel;
  readonly photo?: Panel;
}

interface Panel {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Depth Anything's run.py parts photo and map by 50 white columns, and V1 puts 60 rows of captions above them. */
const GAP = 50;
const CAPTION_PER_GAP = 1.2;
const WHITE = 235;
const SAMPLES = 400;
/** The distance from a colour map that JPEG leaves away from edges. */
const TOLERANCE = 18;
/** How far a lossy edge smears its colours, in pixels. */
const SMEAR = 3;

/** Undefined for a photo. A grey image by itself is left to the caller, since it may be either. */
export async function findDepthPicture(image: Photo): Promise<DepthPicture | undefined> {
  const tables = await colourTables();
  const colours = tables.filter(({ name }) => name !== "grey");
  const gap = whiteGap(image);
  const top = gap > 0 ? captionHeight(image, gap) : 0;
  const size = { width: Math.floor((image.width - gap) / 2), height: image.height - top };
  const [photo, map] = [0, image.width - size.width].map((left) => ({ left, top, ...size }));
  const whole = { left: 0, top: 0, width: image.width, height: image.height };

  // A photo may well have a white stripe or a grey half, so a grey map needs the exact gap, and a smooth surface.
  // So may a grey map by itself, which is smooth on both sides.
  const mayBeGrey = gap === GAP && isSmooth(image, map) && !(isGrey(image) && isSmooth(image, photo));
  const table = gap === GAP ? bestTable(image, map, 0.9, mayBeGrey ? tables : colours) : undefined;
  if (table) return { table, map, photo };
  const alone = bestTable(image, whole, 0.85, colours);
  if (alone) return { table: alone, map: whole };
  // MiDaS leaves no gap, and a picture that was scaled has another.
  const beside = size.width > 0 ? bestTable(image, map, gap > 0 ? 0.9 : 0.97, colours) : undefined;
  return beside && !bestTable(image, photo, 0.5, [beside]) ? { table: beside, map, photo } : undefined;
}

/** Whether one channel's values may be a map beside its photo, since their middle is white. */
export function mayHaveGap(grey: ArrayLike<number>, width: number, height: number): boolean {
  return grey[(height >> 1) * width + (width >> 1)] >= WHITE;
}

/** Whether an image that is grey, or nearly so, shows depth. A photo has grain and texture nearly everywhere. */
export function isSmooth({ rgb, width }: Photo, panel: Panel): boolean {
  const places = samplePlaces(width, { ...panel, left: panel.left + 1, width: panel.width - 2 });
  return smoothShare(rgb, places, 1, 1) >= 0.85;
}

/**
 * The same for a video's frame. Its codec has smoothed the grain away, so this looks for texture at a coarser step.
 * On the training scenes, videos of depth are smooth at 86 % of the places or more, and most films at under 70 %.
 */
export function isSmoothVideo({ rgb, width, height }: Photo): boolean {
  const step = Math.ceil(width / 160);
  const places = samplePlaces(width, { left: step, top: 0, width: width - 2 * step, height });
  return smoothShare(rgb, places, step, 2) >= 0.75;
}

function smoothShare(rgb: Uint8Array, places: readonly number[], step: number, tolerance: number): number {
  // Clipped shadows and highlights are smooth in a photo too.
  const open = places.map((at) => at + 1).filter((at) => rgb[at] > 3 && rgb[at] < 252);
  const smooth = open.filter((at) => Math.abs(rgb[at - 3 * step] - 2 * rgb[at] + rgb[at + 3 * step]) <= tolerance);
  return open.length === 0 ? 1 : smooth.length / open.length;
}

export function isGrey(image: Photo): boolean {
  const { rgb, width, height } = image;
  return samplePlaces(width, { left: 0, top: 0, width, height }).every(
    (at) => Math.max(rgb[at], rgb[at + 1], rgb[at + 2]) - Math.min(rgb[at], rgb[at + 1], rgb[at + 2]) <= 3,
  );
}

export function cutOut({ rgb, width: stride }: Photo, { left, top, width, height }: Panel): Photo {
  const part = new Uint8Array(width * height * 3);
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * stride + left) * 3;
    part.set(rgb.subarray(start, start + width * 3), y * width * 3);
  }
  return { width, height, rgb: part };
}

/** Each pixel's place on the colour map, from 0 to 255, or NaN where it shows something else. */
export function readLevels({ rgb, width, height }: Photo, table: ColourTable): Float32Array {
  const nearestLevel = levelFinder(table);
  // By colour: 2 + its level. Untouched pages of this cost no memory.
  const known = new Uint16Array(2 ** 24);
  const levels = new Float32Array(width * height);
  for (let i = 0, at = 0; i < levels.length; i++, at += 3) {
    const colour = (rgb[at] << 16) | (rgb[at + 1] << 8) | rgb[at + 2];
    known[colour] ||= 2 + nearestLevel(rgb, at).level;
    levels[i] = known[colour] > 1 ? known[colour] - 2 : Number.NaN;
  }
  if (!levels.includes(Number.NaN)) return levels;

  // A blend of two colours may be nearest to any third, so a smeared pixel chooses among its sound neighbours' levels.
  return levels.map((level, i) => {
    if (!Number.isNaN(level)) return level;
    const [x, y] = [i % width, Math.floor(i / width)];
    let [best, least] = [level, Number.POSITIVE_INFINITY];
    for (let row = Math.max(y - SMEAR, 0); row <= Math.min(y + SMEAR, height - 1); row++) {
      for (let column = Math.max(x - SMEAR, 0); column <= Math.min(x + SMEAR, width - 1); column++) {
        const other = levels[row * width + column];
        const distance = Number.isNaN(other) ? least : squaredDistance(rgb, i * 3, table.rgb, other * 3);
        if (distance < least) [best, least] = [other, distance];
      }
    }
    return best;
  });
}

/** Mostly in brightness, which JPEG and WebP keep at full size while they halve the colour. */
function squaredDistance(a: Uint8Array, i: number, b: Uint8Array, j: number): number {
  const red = a[i] - b[j];
  const blue = a[i + 2] - b[j + 2];
  const brightness = 0.299 * red + 0.587 * (a[i + 1] - b[j + 1]) + 0.114 * blue;
  return 3 * brightness ** 2 + 0.5 * ((red - brightness) ** 2 + (blue - brightness) ** 2);
}

/** Finds the level of the nearest colour, or −1 where none lies within the tolerance. */
function levelFinder({ rgb: table }: ColourTable) {
  let longestStep = 0;
  for (let at = 3; at < table.length; at += 3)
    longestStep = Math.max(longestStep, squaredDistance(table, at - 3, table, at));
  longestStep = Math.sqrt(longestStep);
  return (rgb: Uint8Array, at: number) => {
    let level = -1;
    let least = TOLERANCE;
    for (let candidate = 0; candidate < 256; candidate++) {
      const distance = Math.sqrt(squaredDistance(rgb, at, table, candidate * 3));
      if (distance < least || (distance === least && level < 0)) {
        least = distance;
        level = candidate;
      }
      // The next few levels are too near this one to make up the difference.
      candidate += Math.max(Math.ceil((distance - least) / longestStep) - 1, 0);
    }
    return { level, distance: least };
  };
}

/** The table that this share of the panel's colours lie on, and spread along: a dark photo is near one end of several. */
function bestTable(image: Photo, panel: Panel, share: number, tables: readonly ColourTable[]) {
  const places = samplePlaces(image.width, panel);
  const fits = tables.flatMap((table) => {
    const nearestLevel = levelFinder(table);
    const levels: number[] = [];
    let [misses, sum] = [0, 0];
    for (const at of places) {
      const { level, distance } = nearestLevel(image.rgb, at);
      sum += distance;
      if (level >= 0) levels.push(level);
      else if (++misses > (1 - share) * places.length) return [];
    }
    levels.sort((a, b) => a - b);
    const spread = levels[Math.floor(levels.length * 0.99)] - levels[Math.floor(levels.length * 0.01)];
    // A photo never hits a table's colours exactly.
    return spread > (sum < 2 * places.length ? 8 : 256 / 5) ? [{ table, sum }] : [];
  });
  return fits.sort((a, b) => a.sum - b.sum)[0]?.table;
}

/** Byte offsets, spread evenly by Roberts' sequence, which never keeps to a few rows or columns. */
function samplePlaces(stride: number, { left, top, width, height }: Panel): number[] {
  const places: number[] = [];
  for (let i = 0; i < SAMPLES; i++) {
    const row = top + Math.floor(((i * 0.56984) % 1) * height);
    places.push((row * stride + left + Math.floor(((i * 0.754878) % 1) * width)) * 3);
  }
  return places;
}

function isWhite({ rgb, width }: Photo, panel: Panel): boolean {
  const places = samplePlaces(width, panel);
  return places.filter((at) => rgb[at] + 2 * rgb[at + 1] + rgb[at + 2] >= 4 * WHITE).length >= 0.9 * places.length;
}

/** How many columns about the middle are white. */
function whiteGap(image: Photo): number {
  const isWhiteColumn = (left: number) => isWhite(image, { left, top: 0, width: 1, height: image.height });
  let left = Math.ceil(image.width / 2);
  while (left > 1 && isWhiteColumn(left - 1) && isWhiteColumn(image.width - left)) left--;
  const gap = Math.max(image.width - 2 * left, 0);
  // Photo and map may both be white where they meet the gap.
  return gap > GAP && gap < GAP + 10 && gap % 2 === 0 ? GAP : gap;
}

function captionHeight(image: Photo, gap: number): number {
  const height = Math.round(CAPTION_PER_GAP * gap);
  const isWhiteRow = (top: number) => isWhite(image, { left: 0, top, width: image.width, height: 1 });
  return height < image.height && isWhiteRow(0) && isWhiteRow(Math.floor(0.95 * height)) ? height : 0;
}
