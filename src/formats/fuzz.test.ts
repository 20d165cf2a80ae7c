import fc from "fast-check";
import { expect, test } from "vitest";
import { readStoredMap } from "./depth-file.ts";
import { readPhoto } from "./photo.ts";
import { sourceFromBytes } from "./source.ts";
import { fixtureBytes, fixtureNames } from "./testing/fixtures.ts";

// FUZZ_RUNS=5000 digs deeper.
const numRuns = Number(process.env.FUZZ_RUNS ?? 40);
const NAMES = fixtureNames(/^(metres|stored|stack|lossy|cubes)[-.]|^photo(\.|-exif-6|-lossy)|^palette/);

async function read(name: string, bytes: Uint8Array): Promise<ArrayLike<number>> {
  const source = sourceFromBytes(name, bytes);
  if (/^(photo|palette)/.test(name)) {
    const { photo } = await readPhoto(source);
    expect(photo.rgb).toHaveLength(photo.width * photo.height * 3);
    return photo.rgb;
  }
  const map = await readStoredMap(source, { key: name.includes("nyu") ? "depths" : undefined, index: 0 });
  expect(map.values).toHaveLength(map.width * map.height);
  return map.values;
}

function expectClearError(name: string) {
  return (error: Error) => {
    expect(error.name, error.stack).toBe("InputError");
    expect(error.message.startsWith(name), error.message).toBe(true);
  };
}

test.each(NAMES)("changed bytes in %s give a map or a clear error", async (name) => {
  const original = fixtureBytes(name);
  // Most of what a reader trusts is near the start.
  const place = fc.oneof(fc.nat(40), fc.nat(400), fc.nat(original.length - 1));
  const value = fc.oneof(fc.constantFrom(0, 1, 57, 127, 255), fc.nat(255));
  const property = fc.asyncProperty(fc.array(fc.tuple(place, value), { minLength: 1, maxLength: 4 }), async (edits) => {
    const bytes = original.slice();
    for (const [at, byte] of edits) bytes[at] = byte;
    await read(name, bytes).catch(expectClearError(name));
  });
  await fc.assert(property, { seed: 1, numRuns });
});

test("a Huffman stream that holds too much is refused before it can hang the decoder", async () => {
  await expect(read("lossy.exr", fixtureBytes("lossy.exr").with(1226, 255))).rejects.toThrow("not valid");
});

test.each(NAMES.filter((name) => !/text|exif-6.webp/.test(name)))(
  "a cut %s gives a clear error, never other values",
  async (name) => {
    const original = fixtureBytes(name);
    const whole = await read(name, original);
    const property = fc.asyncProperty(fc.nat(original.length - 1), (length) =>
      read(name, original.subarray(0, length)).then((values) => {
        expect(values).toEqual(whole);
      }, expectClearError(name)),
    );
    await fc.assert(property, { seed: 1, numRuns: numRuns / 2 });
  },
);
