// The report's small pictures, and their markup.
import type { Plane, Size } from "../../core/depth-map.ts";
import { quantiles } from "../../core/quantiles.ts";
import { encodePng8 } from "../../formats/png-writer.ts";
import { COLOUR_STEPS, type ColourMap, type ColourScale, colourTable, cssGradient, MISSING } from "../colour-maps.ts";
import { html, type Markup } from "./html.ts";

export const LONGEST_SIDE = 320;
export const PICTURED_FRAMES = 8;
/** A palette holds these, and the two greys of the stripes. */
const LEVELS = 128;
const SAMPLE = 4000;

/** Each cell takes one of its valid pixels, so sparse truth stays visible and no depth is made up. */
export function shrink({ width, height, data }: Plane, size: Size): Plane {
  const cells = new Float32Array(size.width * size.height).fill(Number.NaN);
  const columns = new Int32Array(width).map((_, x) => (x * size.width) / width);
  for (let y = 0, i = 0; y < height; y++) {
    const row = Math.floor((y * size.height) / height) * size.width;
    for (let x = 0; x < width; x++, i++) if (!Number.isNaN(data[i])) cells[row + columns[x]] = data[i];
  }
  return { width: size.width, height: size.height, data: cells };
}

export function usualRange(planes: readonly Plane[]): number[] {
  const values: number[] = [];
  for (const { data } of planes) {
    // Not a whole step, which could fall on the same few columns.
    for (let at = 0; at < data.length; at += Math.max(data.length / (SAMPLE + 0.618), 1))
      values.push(data[Math.floor(at)]);
  }
  return quantiles(values, 0.02, 0.98);
}

export function errorScaleFor(errors: readonly Plane[]): ColourScale {
  const [low, high] = usualRange(errors);
  const reach = Math.max(-low, high, 0.001) || 0.001;
  return { map: "error", min: -reach, max: reach };
}

const palettes = new Map<ColourMap, number[]>();

function paletteOf(map: ColourMap): number[] {
  const table = colourTable(map);
  const entries = Array.from({ length: LEVELS }, (_, k) => 4 * Math.round((k * (COLOUR_STEPS - 1)) / (LEVELS - 1)));
  return [...entries.flatMap((at) => [...table.subarray(at, at + 3)]), ...MISSING.flat()];
}

/** With a palette, which is a third as much to compress as colours are. */
export function planePng({ width, height, data }: Plane, { map, min, max }: ColourScale): Uint8Array {
  const levels = new Uint8Array(data.length);
  const perValue = max > min ? (LEVELS - 1) / (max - min) : 0;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const level = Math.min(Math.max((data[i] - min) * perValue + 0.5, 0), LEVELS - 1);
      levels[i] = Number.isNaN(level) ? LEVELS + (((x + y) >> 2) & 1) : level;
    }
  }
  palettes.set(map, palettes.get(map) ?? paletteOf(map));
  return encodePng8({ width, height, data: levels, channels: 1 }, palettes.get(map));
}

/** A call takes only so many arguments. */
const BYTES_A_CALL = 8192;

export function figure(png: Uint8Array, caption: string, bar?: Markup): Markup {
  let binary = "";
  for (let at = 0; at < png.length; at += BYTES_A_CALL) {
    binary += Reflect.apply(String.fromCharCode, undefined, png.subarray(at, at + BYTES_A_CALL));
  }
  return html`<figure><img src="data:image/png;base64,${btoa(binary)}" alt="${caption}">${bar}<figcaption>${caption}</figcaption></figure>`;
}

export function colourBar({ map }: ColourScale, low: string, high: string): Markup {
  return html`<div class="scale" style="--colours: ${cssGradient(map)}"><span>${low}</span><span>${high}</span></div>`;
}
