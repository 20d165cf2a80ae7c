// A transformer's layer that stays in the kernels' heap, with its four products in 16-bit integers.
import { type Dense, type LayerWeights, NORM_EPSILON, roundUp, sizesOf, type TransformerLayer } from "../kernels.ts";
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

/** Undefined for a layer that is narrow, that does not fill whole tiles, or whose weights are not all finite. */
export function integerLayer(engine: Engine, weights: LayerWeights, heads: number): TransformerLayer | undefined {
  const { inputs: width, outputs: hidden } = sizesOf(weights.expand);
  const depth = width / heads;
  if (width < LEAST_WIDTH || depth % TILE_COLUMNS !== 0 || hidden % TILE_COLUMNS !== 0) return undefined;
  const products = [weights.project, weights.mix, weights.expand, weights.contract].map((each) => round(engine, each));
  const layer = layerOf(engine, products, heads);
  if (products.every(({ finite }) => finite)) return layer;
  layer.dispose();
  return undefined;
}

/** Apart from `integerLayer`, so that the result does not keep the weights' file alive. */
function layerOf(engine: Engine, products: readonly RoundedWeights[], heads: number): TransformerLayer {
  const { heap } = engine;
  const [project, mix, expand, contract] = products;
  const [width, depth, hidden] = [mix.inputs, mix.inputs / heads, contract.inputs];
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
  readonly finite: boolean;
}

function round({ heap, run, threads }: Engine, dense: Dense): RoundedWeights {
  const { inputs, outputs } = sizesOf(dense);
  const panelFloats = (inputs / 2 + 2) * TILE_COLUMNS;
  const panelCount = outputs / TILE_COLUMNS;
  const panels = heap.allocate(panelCount * panelFloats);
  let to = panels;
  for (const { weight, bias, after } of dense.linears) {
    const lengths = [
      (weight.size * weight.bytesEach) / 4,
      inputs,
      inputs,
      bias.length,
      bias.length,
      threads * 4 * inputs,
    ];
    heap.borrow(lengths, ([stored, ...blocks]) => {
      const [gains, offsets, scales, biases] = blocks;
      weight.copyTo(stored.buffer, stored.byteOffset);
      gains.fill(1).set(dense.before?.gain ?? []);
      offsets.fill(0).set(dense.before?.offset ?? []);
      scales.fill(1).set(after ?? []);
      biases.set(bias);
      const words = [stored.byteOffset, weight.bytesEach, inputs, ...blocks.map((block) => block.byteOffset), to];
      run(Job.RoundWeights, bias.length / TILE_COLUMNS, words);
    });
    to += (4 * panelFloats * bias.length) / TILE_COLUMNS;
  }
  // Every weight has a part in its column's bias, if only times 0.
  const finite = Array.from({ length: panelCount }).every((_, panel) =>
    heap.floats(panels + 4 * (panel * panelFloats + TILE_COLUMNS), TILE_COLUMNS).every(Number.isFinite),
  );
  return { panels, inputs, panelCount, finite };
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
