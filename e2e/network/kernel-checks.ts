// Runs inside the inference worker, on its WebGPU device.
import * as tf from "@tensorflow/tfjs-core";
import type { Maps } from "../../src/network/kernels/kernels.ts";
import { createPass, type HostMaps } from "../../src/network/kernels/pass.ts";
import { stockKernels } from "../../src/network/kernels/stock.ts";
import { differenceFromStock, KERNEL_CASES } from "../../src/network/kernels/testing/kernel-cases.ts";
import type { RecordingBackend } from "../../src/network/kernels/webgpu/recording-backend.ts";
import {
  DIRECT_TILINGS,
  hardwareTuning,
  SHARED_TILINGS,
  SOFTWARE_TUNING,
} from "../../src/network/kernels/webgpu/tunings.ts";
import { webGpuKernels } from "../../src/network/kernels/webgpu/webgpu-kernels.ts";
import { largestDifference } from "../../src/network/testing/largest-difference.ts";

const backend = () => tf.backend() as RecordingBackend;

/** The largest difference from tfjs's own kernels, for each case and each tiling that any adapter may get. */
export async function kernelsAgainstStock(): Promise<Record<string, number>> {
  const tunings = [
    ...DIRECT_TILINGS.map((tiling) => [tiling.name, { ...SOFTWARE_TUNING, filter: () => tiling }] as const),
    ...SHARED_TILINGS.map((tiling) => [tiling.name, { ...hardwareTuning(""), filter: () => tiling }] as const),
  ];
  const differences: Record<string, number> = {};
  for (const [name, tuning] of tunings) {
    for (const each of KERNEL_CASES) {
      differences[`${name}: ${each.name}`] = await differenceFromStock(webGpuKernels(backend(), tuning), each);
    }
  }
  return differences;
}

function ramp(width: number, start: number): HostMaps {
  return { shape: [1, 3, width, 5], values: Float32Array.from({ length: 15 * width }, (_, i) => Math.sin(start + i)) };
}

/** Runs at once on more shapes than a pass keeps, each with two sets of values. */
export async function replaysAgainstEager(): Promise<number[]> {
  const steps = (a: Maps, b: Maps): Maps[] => {
    const sum = tf.add<Maps>(tf.mul(a, 3), b);
    return [tf.concat([tf.sub<Maps>(sum, tf.mean(sum, [1, 2], true)), a], 3), sum, b];
  };
  const [recorded, eager] = [webGpuKernels(backend(), SOFTWARE_TUNING), stockKernels].map((kernels) =>
    createPass(kernels, steps),
  );
  const runs = [2, 2, 3, 4, 5, 6, 7, 2].map((width, run) => [ramp(width, run), ramp(width, 100 * run)]);
  const results = await Promise.all(runs.map((inputs) => recorded.run(inputs)));
  recorded.dispose();
  const joined = (outputs: Float32Array[]) => outputs.flatMap((output) => [...output]);
  return Promise.all(
    runs.map(async (inputs, i) => largestDifference(joined(results[i]), joined(await eager.run(inputs)))),
  );
}
