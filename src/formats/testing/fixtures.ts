import { readdirSync, readFileSync } from "node:fs";
import { type Source, sourceFromBytes } from "../source.ts";

const FOLDER = new URL("../fixtures/", import.meta.url);

export const SIZE = { width: 21, height: 35 };

/** The numbers that fixtures/generate.py writes. */
export const STEPS = Array.from({ length: SIZE.width * SIZE.height }, (_, i) => {
  const [x, y] = [i % SIZE.width, Math.floor(i / SIZE.width)];
  return x + 3 * y + ((x * y) % 7);
});
export const METRES = STEPS.map((step) => 1 + step / 64);
export const STORED = STEPS.map((step) => 8213 + 97 * step);
export const PHOTO = STEPS.flatMap((_, i) => {
  const [x, y] = [i % SIZE.width, Math.floor(i / SIZE.width)];
  return [12 * x, 7 * y, 255 - 4 * (x + y)];
});

export function fixtureNames(pattern: RegExp): string[] {
  return readdirSync(FOLDER).filter((name) => pattern.test(name));
}

export function fixtureBytes(name: string): Uint8Array {
  return new Uint8Array(readFileSync(new URL(name, FOLDER)));
}

export function fixture(name: string, path = name): Source {
  return sourceFromBytes(path, fixtureBytes(name));
}

export function textSource(path: string, text: string): Source {
  return sourceFromBytes(path, new TextEncoder().encode(text));
}

/** An NPY header that promises this shape, with no data after it. */
export function npyHeader(shape: readonly number[], descr = "<f4"): Uint8Array {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }\n`;
  return Uint8Array.from([
    0x93,
    ...new TextEncoder().encode("NUMPY"),
    1,
    0,
    header.length,
    0,
    ...new TextEncoder().encode(header),
  ]);
}
