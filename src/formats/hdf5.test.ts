import h5wasm from "h5wasm";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { readStoredMap } from "./depth-file.ts";
import { sourceFromBytes } from "./source.ts";

const library = await h5wasm.ready;

/** Noise, so that it spans many of the blocks that are fetched one by one. Each array's header follows the one before. */
function gzipFile(side: number, names: readonly string[]) {
  const random = seededRandom(1);
  const data = new Float32Array(side * side).map(() => 1 + random());
  const file = new h5wasm.File("/made.h5", "w");
  for (const name of names) file.create_dataset({ name, data, shape: [side, side], chunks: [50, 50], compression: 1 });
  file.close();
  return { data, bytes: library.FS.readFile("/made.h5") as Uint8Array };
}

/** What the library holds on to: its open files, the depth of its stack, and where a large block would go. */
function holdings() {
  const block = library._malloc(2 ** 24);
  library._free(block);
  return {
    files: (library.FS as unknown as { streams: unknown[] }).streams.filter(Boolean).length,
    stack: library.ccall("memset", "number", ["string", "number", "number"], ["", 0, 0]),
    freeFrom: block,
  };
}

test("identical files read alike, and neither they nor damaged ones leave anything behind", async () => {
  const { data, bytes } = gzipFile(600, ["confidence", "depth"]);
  const damaged = bytes.slice().fill(0, -200_000, -100_000);
  const read = (file: Uint8Array) => readStoredMap(sourceFromBytes("a.h5", file), { key: "depth" });
  async function readBoth() {
    expect(Buffer.from((await read(bytes)).values.buffer).equals(Buffer.from(data.buffer))).toBe(true);
    await expect(read(damaged)).rejects.toThrow("a.h5: the file is damaged");
  }
  await readBoth();
  const before = holdings();
  for (let copy = 0; copy < 15; copy++) await readBoth();
  const after = holdings();
  expect([after.files, after.stack]).toEqual([before.files, before.stack]);
  expect(after.freeFrom - before.freeFrom).toBeLessThan(2 ** 22);
});

test("what the heap holds already does not count against a file", async () => {
  const { data, bytes } = gzipFile(600, ["depth"]);
  const blocks = [library._malloc(2 ** 27)];
  // Leaves room for the values alone, so the read itself has to grow the heap.
  const room = library._malloc(1.2 * data.byteLength);
  for (const full = library.HEAPU8.length; blocks[0] < full - 2 ** 17; ) blocks.unshift(library._malloc(2 ** 16));
  library._free(room);
  expect((await readStoredMap(sourceFromBytes("a.h5", bytes))).values.at(-1)).toBe(data.at(-1));
  for (const block of blocks) library._free(block);
});
