import { expect, test } from "vitest";
import { joinBytes, readAll } from "../bytes.ts";
import { readStoredMap } from "../depth-file.ts";
import { type Source, sourceFromBytes } from "../source.ts";
import { fixture, fixtureNames, METRES } from "../testing/fixtures.ts";
import { exrHeader, words } from "./writer.ts";

/** As a file on disk, which is read a window at a time. */
function inWindows(bytes: Uint8Array): Source {
  return {
    ...sourceFromBytes("depth.exr", bytes),
    readInto(start, window) {
      const part = bytes.subarray(start, start + window.length);
      window.set(part);
      return part.length;
    },
  };
}

test.each(fixtureNames(/^metres-.*\.exr$/))("%s gives the same values in windows", async (name) => {
  expect(Array.from((await readStoredMap(inWindows(await readAll(fixture(name))))).values)).toEqual(METRES);
});

const [WIDTH, HEIGHT] = [700, 300];
const DEPTH = new Float32Array(WIDTH * HEIGHT).map((_, i) => 1 + i);

/** Over several windows, with another channel before the depth, and with each line at the place that is given. */
function plainFile(placeOf: (y: number) => number): Uint8Array {
  const channels = [
    { name: "A", type: "float16" },
    { name: "Z", type: "float32" },
  ] as const;
  const size = { width: WIDTH, height: HEIGHT };
  const header = exrHeader({ ...size, channels, compression: "none", tiled: false, chunk: { ...size, height: 1 } });
  const [offsets, lines] = [new BigUint64Array(HEIGHT), [] as Uint8Array[]];
  for (let y = 0; y < HEIGHT; y++) {
    const row = new Uint8Array(DEPTH.buffer, 4 * y * WIDTH, 4 * WIDTH);
    lines[placeOf(y)] = joinBytes([words(y, 6 * WIDTH), new Uint8Array(2 * WIDTH), row]);
    offsets[y] = BigInt(header.length + offsets.byteLength + placeOf(y) * (8 + 6 * WIDTH));
  }
  return joinBytes([header, new Uint8Array(offsets.buffer), ...lines]);
}

test.each([
  ["top first", (y: number) => y],
  ["bottom first", (y: number) => HEIGHT - 1 - y],
  ["with two late ones swapped", (y: number) => (y === 250 || y === 251 ? 501 - y : y)],
])("plain lines that lie %s are read whole, and refused if the file is cut", async (_, placeOf) => {
  const bytes = plainFile(placeOf);
  const { values } = await readStoredMap(inWindows(bytes));
  expect(DEPTH.every((depth, i) => depth === values[i])).toBe(true);
  await expect(readStoredMap(inWindows(bytes.subarray(0, -1)))).rejects.toThrow("cut short");
});
