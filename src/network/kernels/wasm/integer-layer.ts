// A transformer's layer that stays in the kernels' heap, with its four products in 16-bit integers.
import { type FilterWeights, type LayerWeights, NORM_EPSILON, roundUp, type TransformerLayer } from "../kernels.ts";
import { attendInto } from "./attention.ts";
import type { Engine } from "./engine.ts";
import { Finish, Job, TILE_COLUMNS, TILE_ROWS } from "./layout.ts";
import { toMaps, valuesOf } from "./transfer.ts";

/** Below this, rounding the rows costs what the integers save. */
const LEAST_WIDTH = 128;
/** A task's inputs, in integers, and its multiply-adds. */
const TASK_INPUT = 65536;
const TASK_WORK = 1 << 22;

/**
 * x86 multiplies eight pairs of such integers in the time of four floats, while ARM is faster with floats. Of the two,
 * only x86 sets the sign of a NaN that it makes.
 */
export function favoursIntegers(): boolean {
  const values = Float32Array.of(Number.POSITIVE_INFINITY);
  values[0] -= values[0];
  return new Int32Array(values.buffer)[0] < 0;
}

/** Undefined for a layer that is narrow, or that does not fill whole tiles. */
export function integerLayer(engine: Engine, weights: LayerWeights, heads: number): TransformerLayer | undefined {
  const { heap } = engine;
  const [, , width, hidden] = weights.expand.shape;
  const depth = width / heads;
  if (width < LEAST_WIDTH || depth % TILE_COLUMNS !== 0 || hidden % TILE_COLUMNS !== 0) return undefined;
  const products = [weights.project, weights.mix, weights.expand, weights.contract].map((each) => round(engine, each));
  const [project, mix, expand, contract] = products;
  return {
    apply(maps) {
      const tokens = maps.shape[2];
      const rows = roundUp(tokens, TILE_ROWS);
      const lengths = [width, width, Math.max(3 * width, hidden)].map((channels) => rows * channels);
      return heap.borrow(lengths, ([stream, mixed, wide]) => {
        stream.fill(0, maps.size).set(valuesOf(maps));
        multiply(engine, project, rows, stream, wide, { standardised: true });
        attendInto(engine, { tokens, heads, depth }, wide, mixed);
        multiply(engine, mix, rows, mixed, stream, { adds: true });
        multiply(engine, expand, rows, stream, wide, { standardised: true, finish: Finish.gelu });
        multiply(engine, contract, rows, wide, stream, { adds: true });
        return toMaps(maps.shape, stream);
      });
    },
    dispose() {
      for (const { panels } of products) heap.free(panels);
    },
  };
}

interface RoundedWeights {
  readonly panels: number;
  readonly inputs: number;
  readonly panelCount: number;
}

function round({ heap, run }: Engine, { kernel, bias, shape: [, , inputs, outputs] }: FilterWeights): RoundedWeights {
  const panels = heap.allocate((inputs / 2 + 2) * outputs);
  const panelCount = outputs / TILE_COLUMNS;
  heap.borrow([kernel.length + outputs], ([floats]) => {
    floats.set(kernel);
    floats.set(bias, kernel.length);
    run(Job.RoundWeights, panelCount, [floats.byteOffset, inputs, outputs, panels]);
  });
  return { panels, inputs, panelCount };
}

function multiply(
  { heap, run }: Engine,
  { panels, inputs, panelCount }: RoundedWeights,
  rows: number,
  input: Float32Array,
  output: Float32Array,
  { standardised = false, adds = false, finish = Finish.linear },
): void {
  const taskRows = roundUp(rows / Math.ceil((rows * inputs) / TASK_INPUT), TILE_ROWS);
  const taskPanels = Math.ceil(TASK_WORK / (taskRows * inputs * TILE_COLUMNS));
  const blocks = Math.ceil(rows / taskRows);
  heap.borrow([rows * (inputs / 2 + 1)], ([tiles]) => {
    const reading = [input.byteOffset, rows, inputs, tiles.byteOffset, panels, panelCount];
    const words = [...reading, output.byteOffset, Number(adds), finish, taskRows, taskPanels];
    run(Job.RoundRows, blocks, words, standardised ? NORM_EPSILON : 0);
    run(Job.Multiply, blocks * Math.ceil(panelCount / taskPanels), words);
  });
}
