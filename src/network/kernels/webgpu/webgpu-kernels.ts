// The kernels on WebGPU.
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "../kernels.ts";
import { attend } from "./attention.ts";
import { compute } from "./compute.ts";
import { createFilter } from "./filter.ts";
import { mean, pool } from "./pooling.ts";
import { recordedPass } from "./recorded-pass.ts";
import { RecordingBackend } from "./recording-backend.ts";
import { standardise } from "./standardise.ts";
import { hardwareTuning, SOFTWARE_TUNING, type Tuning } from "./tunings.ts";

export function webGpuKernels(backend: RecordingBackend, tuning: Tuning): Kernels {
  return {
    createFilter: (weights) => createFilter(weights, tuning.filter),
    standardise: (maps) => standardise(maps, tuning.normTeam),
    attend: (tokens, heads) => attend(tokens, heads, tuning.attention),
    compute,
    mean,
    pool,
    record: (steps) => recordedPass(backend, steps),
  };
}

/** Makes this device tfjs's current backend, and gives the kernels that suit its adapter. */
export async function registerDevice(device: GPUDevice, info: GPUAdapterInfo, software: boolean): Promise<Kernels> {
  const backend = new RecordingBackend(device, info);
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => backend);
  await tf.setBackend("webgpu");
  const tuning = software ? SOFTWARE_TUNING : hardwareTuning(info.vendor);
  const eachTiling = tuning.tilings.map((tiling) => webGpuKernels(backend, { ...tuning, filter: () => tiling }));
  return { ...webGpuKernels(backend, tuning), eachTiling };
}
