// A formula on WASM.
import { formulaOf, type Term } from "../formula.ts";
import type { Maps } from "../kernels.ts";
import type { Engine } from "./engine.ts";
import { FORMULA_PIXELS, Job, Operator } from "./layout.ts";
import { toMaps, valuesOf } from "./transfer.ts";

export function compute({ heap, run, threads }: Engine, terms: readonly Term[]): Maps {
  const { inputs, steps, outputs, shape } = formulaOf(terms);
  const pixels = shape[1] * shape[2];
  const count = steps.length + outputs.length;
  const lengths = [4 * count, threads * count * FORMULA_PIXELS, pixels * shape[3], ...inputs.map(({ size }) => size)];
  return heap.borrow(lengths, ([reals, room, result, ...copies]) => {
    for (const [i, maps] of inputs.entries()) copies[i].set(valuesOf(maps));
    const words = new Int32Array(reals.buffer, reals.byteOffset, reals.length);
    for (const [i, step] of steps.entries()) {
      if ("constant" in step) {
        words[4 * i] = Operator.constant;
        reals[4 * i + 3] = step.constant;
      } else if ("input" in step) {
        const [copy, channels] = [copies[step.input], inputs[step.input].shape[3]];
        const stride = copy.length === channels ? 0 : 4 * channels;
        words.set([Operator.read, copy.byteOffset + 4 * step.channel, stride], 4 * i);
      } else {
        const [a, b = a] = step.operands;
        words.set([Operator[step.operator], a, b], 4 * i);
      }
    }
    for (const [channel, step] of outputs.entries()) {
      words.set([Operator.write, result.byteOffset + 4 * channel, 4 * shape[3], step], 4 * (steps.length + channel));
    }
    run(Job.Compute, Math.ceil(pixels / FORMULA_PIXELS), [words.byteOffset, count, pixels, room.byteOffset]);
    return toMaps(shape, result);
  });
}
