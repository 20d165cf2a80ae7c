import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isInputError } from "../core/input-error.ts";
import { readSafetensors } from "./safetensors.ts";

function file(tensors: object, data: Float32Array | Uint16Array): Uint8Array {
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: "pt" }, ...tensors }));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(data.buffer),
  ]);
}

const entry = { dtype: "F32", shape: [2, 2], data_offsets: [0, 16] };
const singles = file({ w: entry }, Float32Array.of(1, -2, 0.5, 4));
const read = (bytes: Uint8Array, shape?: number[]) => readSafetensors(bytes, "a.safetensors").read("w", shape);

describe("readSafetensors", () => {
  it("reads float32 at any alignment", () => {
    for (const pad of [0, 1, 2, 3]) {
      expect([...read(Buffer.concat([Buffer.alloc(pad), singles]).subarray(pad), [2, 2])]).toEqual([1, -2, 0.5, 4]);
    }
  });

  const readHalves = (bits: readonly number[]) =>
    read(
      file({ w: { dtype: "F16", shape: [bits.length], data_offsets: [0, 2 * bits.length] } }, Uint16Array.from(bits)),
    );

  it("reads every finite half float, subnormals included, and refuses the others", () => {
    expect([...readHalves([0x3c00, 0xc100, 0x0001, 0x0400, 0x7bff])]).toEqual([1, -2.5, 2 ** -24, 2 ** -14, 65504]);
    const finite = Array.from({ length: 2 ** 16 }, (_, bits) => bits).filter((bits) => (bits & 0x7c00) !== 0x7c00);
    const values = finite.map((bits) => {
      const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
      return sign * ((exponent ? 1024 : 0) + fraction) * 2 ** (Math.max(exponent, 1) - 25);
    });
    expect([...readHalves(finite)]).toEqual(values);
    for (const bits of [0x7c00, 0xfc00, 0x7e00]) expect(() => readHalves([0, 0, bits])).toThrow("NaN or Infinity");
    expect([...readHalves([0x3c00])]).toEqual([1]);
  });

  it("calls a file cut wherever it was cut", () => {
    for (let length = 0; length < singles.length; length++) {
      expect(() => readSafetensors(singles.subarray(0, length), "a.safetensors")).toThrow(
        /^a\.safetensors: .*cut short/,
      );
    }
  });

  it.each([
    ["another kind of file", Buffer.from("<!doctype html><title>404</title>"), /not a safetensors file/],
    ["a missing tensor", file({ v: entry }, new Float32Array(4)), /no tensor "w"/],
    [
      "a wrong shape",
      file({ w: { ...entry, shape: [4] } }, new Float32Array(4)),
      /\[4\], but the network needs \[2,2\]/,
    ],
    ["another type", file({ w: { ...entry, dtype: "I32" } }, new Float32Array(4)), /is I32/],
    ["a wrong length", file({ w: { ...entry, data_offsets: [0, 12] } }, new Float32Array(4)), /damaged/],
    ["weights that diverged", file({ w: entry }, Float32Array.of(1, Number.NaN, 0, 0)), /holds NaN/],
  ])("names %s", (_, bytes, message) => {
    expect(() => read(bytes, [2, 2])).toThrow(message);
  });

  it("gives values or a clear error for any damaged byte", () => {
    const damage = fc.property(fc.nat(singles.length - 1), fc.nat(255), (at, value) => {
      try {
        return read(Uint8Array.from(singles).with(at, value), [2, 2]).length === 4;
      } catch (error) {
        return isInputError(error);
      }
    });
    fc.assert(damage, { seed: 1, numRuns: 1000 });
  });
});
