import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import { inWorkspace } from "../core/simd/workspace.ts";
import { foldLinears } from "./fold-linears.ts";
import { storedTensor } from "./testing/stored-tensor.ts";

test("the filter does what the norm, the layers and their scales do, at any size", () => {
  const random = seededRandom(1);
  const noise = (length: number) => Float32Array.from({ length }, () => random() - 0.5);
  const size = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 191, max: 385 }));
  const check = (inputs: number, sizes: number[]) => {
    // Other loops share this room, and may leave anything there.
    inWorkspace(({ place }) => place(new Float32Array(2 ** 20).fill(Number.NaN)));
    const linears = sizes.map((count) => ({ weight: noise(count * inputs), bias: noise(count), after: noise(count) }));
    const [x, gain, offset] = [inputs, inputs, inputs].map(noise);
    const expected = linears.flatMap(({ weight, bias, after }) =>
      [...bias].map(
        (start, o) =>
          after[o] * x.reduce((sum, value, i) => sum + weight[o * inputs + i] * (value * gain[i] + offset[i]), start),
      ),
    );
    const stored = linears.map((linear) => ({ ...linear, weight: storedTensor(linear.weight) }));
    const { kernel, bias } = foldLinears({ linears: stored, before: { gain, offset } });
    const found = [...bias].map((start, o) =>
      x.reduce((sum, value, i) => sum + value * kernel[i * bias.length + o], start),
    );
    expect(found).toEqual(expected.map((value) => expect.closeTo(value, 5)));
  };
  fc.assert(fc.property(size, fc.array(size, { minLength: 1, maxLength: 3 }), check), { seed: 1, numRuns: 20 });
});
