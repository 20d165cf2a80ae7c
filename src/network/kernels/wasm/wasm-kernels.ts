// The kernels on WASM.
import * as tf from "@tensorflow/tfjs-core";
import {
  type Filter,
  type FilterWeights,
  filteredShape,
  joinedShape,
  type Kernels,
  LEAK,
  type Maps,
  NORM_EPSILON,
  type Pooling,
  roundUp,
} from "../kernels.ts";
import { attendInto } from "./attention.ts";
import { compute } from "./compute.ts";
import type { Engine } from "./engine.ts";
import { favoursIntegers, integerLayer } from "./integer-layer.ts";
import { Finish, Job, Pooled, TILE_COLUMNS, TILE_ROWS } from "./layout.ts";
import { copyPixels, placeMaps, takeMaps, toMaps, valuesOf } from "./transfer.ts";

/** A task's input pixels, in floats: a quarter of a usual core's own cache. */
const TASK_INPUT = 65536;
/** Multiply-adds in a task: enough to outweigh handing it out, and few enough to share evenly. */
const TASK_WORK = 1 << 21;
const TASK_TOKENS = 32;
/** How far a loop over vectors may run past its last float. */
const OVERRUN = 3;

/** Our own SIMD kernels on all threads, for tensors of tfjs's WASM backend. */
export function wasmKernels(engine: Engine): Kernels {
  return {
    createFilter: (weights) => createFilter(engine, weights),
    standardise: (maps) => standardise(engine, maps),
    attend: (tokens, heads) => attend(engine, tokens, heads),
    compute: (terms) => compute(engine, terms),
    mean: (maps) => mean(engine, maps),
    pool: (plane, side, pooling) => pool(engine, plane, side, pooling),
    fuseLayer: favoursIntegers() ? (weights, heads) => integerLayer(engine, weights, heads) : undefined,
  };
}

function createFilter(engine: Engine, weights: FilterWeights): Filter {
  const { heap, run } = engine;
  const { shape, stride } = weights;
  const [rows, columns, inputs, outputs] = shape;
  const window = rows * columns * inputs;
  const panelCount = Math.ceil(outputs / TILE_COLUMNS);
  const channels = panelCount * TILE_COLUMNS;
  const panels = heap.allocate((window + 1) * channels);
  packPanels(engine, weights, heap.floats(panels, (window + 1) * channels));
  const taskPixels = roundUp(Math.min(TASK_INPUT / inputs, TASK_WORK / (window * TILE_COLUMNS), 128), TILE_ROWS);
  const taskPanels = Math.ceil(TASK_WORK / (taskPixels * window * TILE_COLUMNS));

  return {
    shape,
    apply(joined, { residual, skip, activation = "linear" } = {}) {
      const [, height, width] = joinedShape(joined);
      const outputShape = filteredShape([1, height, width, inputs], { shape, stride });
      const pixels = outputShape[1] * outputShape[2];
      const [top, left] = [rows >> 1, columns >> 1];
      const paddedWidth = width + 2 * left;
      const lengths = [(height + 2 * top) * paddedWidth * inputs, roundUp(pixels, TILE_ROWS) * channels];
      return heap.borrow(lengths, ([input, output]) => {
        if (top + left > 0) input.fill(0);
        let start = (top * paddedWidth + left) * inputs;
        for (const maps of joined) {
          const inside = { values: input.subarray(start), pixel: inputs, row: paddedWidth * inputs };
          placeMaps(engine, maps, inside, height / maps.shape[1]);
          start += maps.shape[3];
        }
        output.fill(0);
        if (residual) placeMaps(engine, residual, { values: output, pixel: channels, row: outputShape[2] * channels });
        const tasks = Math.ceil(pixels / taskPixels) * Math.ceil(panelCount / taskPanels);
        const reading = [input.byteOffset, paddedWidth, inputs, panels, rows, columns, stride];
        const writing = [output.byteOffset, outputShape[2], pixels, panelCount];
        run(Job.Convolve, tasks, [...reading, ...writing, taskPixels, taskPanels, Finish[activation]], LEAK);
        return tf.tidy(() => {
          const result = takeMaps(engine, outputShape, output, channels);
          return skip ? tf.add<Maps>(result, skip) : result;
        });
      });
    },
    dispose: () => heap.free(panels),
  };
}

/** Each panel holds its columns' biases, and then their weights. */
function packPanels(engine: Engine, { kernel, bias }: FilterWeights, panels: Float32Array): void {
  const outputs = bias.length;
  const rows = kernel.length / outputs + 1;
  panels.fill(0);
  engine.heap.borrow([rows * outputs], ([matrix]) => {
    matrix.set(bias);
    matrix.set(kernel, outputs);
    for (let first = 0; first < outputs; first += TILE_COLUMNS) {
      const from = { values: matrix.subarray(first), pixel: outputs, row: 0 };
      const to = { values: panels.subarray(first * rows), pixel: TILE_COLUMNS, row: 0 };
      copyPixels(engine, from, to, [1, 1, rows, Math.min(TILE_COLUMNS, outputs - first)]);
    }
  });
}

function standardise({ heap, run }: Engine, maps: Maps): Maps {
  const channels = maps.shape[3];
  const rows = maps.size / channels;
  return heap.borrow([maps.size], ([values]) => {
    values.set(valuesOf(maps));
    run(Job.Standardise, Math.ceil(rows / TASK_TOKENS), [values.byteOffset, rows, channels, TASK_TOKENS], NORM_EPSILON);
    return toMaps(maps.shape, values);
  });
}

function attend(engine: Engine, maps: Maps, heads: number): Maps {
  const [, , tokens, channels] = maps.shape;
  const depth = channels / 3 / heads;
  const paddedDepth = roundUp(depth, TILE_COLUMNS);
  return engine.heap.borrow([maps.size, roundUp(tokens, TILE_ROWS) * heads * paddedDepth], ([input, output]) => {
    input.set(valuesOf(maps));
    attendInto(engine, { tokens, heads, depth }, input, output);
    return tf.tidy(() =>
      tf.reshape(takeMaps(engine, [1, tokens, heads, depth], output, paddedDepth), [1, 1, tokens, -1]),
    );
  });
}

function mean({ heap, run }: Engine, maps: Maps): Maps {
  const channels = maps.shape[3];
  return heap.borrow([maps.size + OVERRUN, channels + OVERRUN], ([input, output]) => {
    input.set(valuesOf(maps));
    run(Job.AverageChannels, 1, [input.byteOffset, maps.size / channels, channels, output.fill(0).byteOffset]);
    return toMaps([1, 1, 1, channels], output);
  });
}

function pool({ heap, run }: Engine, plane: Maps, side: number, pooling: Pooling): Maps {
  const [, height, width] = plane.shape;
  return heap.borrow([plane.size + OVERRUN, width + side + OVERRUN, plane.size + OVERRUN], ([input, line, output]) => {
    input.set(valuesOf(plane));
    const sizes = [height, width, side >> 1, Pooled[pooling]];
    run(Job.PoolWindows, 1, [input.byteOffset, ...sizes, line.byteOffset, output.byteOffset]);
    return toMaps(plane.shape, output);
  });
}
