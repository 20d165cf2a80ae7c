import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { hashData } from "./hashes.ts";

test("data's hash follows any one bit of a large array, its length, and nothing around a view", () => {
  const random = seededRandom(1);
  const bytes = new Uint8Array(2.5 * 2 ** 20);
  const hashes = [hashData({ bytes }), hashData({ bytes: bytes.subarray(1) })];
  const places = [0, 2 ** 20 - 1, 2 ** 20, bytes.length - 1];
  while (places.length < 20) places.push(Math.floor(random() * bytes.length));
  for (const place of places) {
    bytes[place] = 1 << Math.floor(8 * random());
    hashes.push(hashData({ bytes }));
    bytes[place] = 0;
  }
  expect(new Set(hashes).size).toBe(hashes.length);
  expect(hashData(Float32Array.of(9, 1, 2, 9).subarray(1, 3))).toBe(hashData(Float32Array.of(1, 2)));
});
