import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import sweepUrl from "../../src/diagnosis/views/fixtures/sweep.safetensors?url";
import { sweep } from "../../src/diagnosis/views/plane-sweep.ts";
import { sweepFixture } from "../../src/diagnosis/views/testing/sweep-fixture.ts";
import { exposeInference } from "../../src/jobs/inference-worker.ts";
import { largestDifference } from "../../src/network/testing/largest-difference.ts";

/** What a test can do to the real inference worker, from inside it. */
const probe = {
  usage() {
    const backend = tf.backend() as WebGPUBackend;
    const buffers = backend.bufferManager?.getNumUsedBuffers() ?? 0;
    const pooled = backend.bufferManager?.getNumFreeBuffers() ?? 0;
    return { tensors: tf.memory().numTensors, buffers: buffers + pooled };
  },

  /** Loses the device when the running job next reads from it. */
  loseDeviceAtNextRead() {
    const backend = tf.backend() as WebGPUBackend;
    const read = backend.read.bind(backend);
    backend.read = (dataId) => {
      const reading = read(dataId);
      backend.device.destroy();
      return reading;
    };
  },

  async sweepAgainstPyTorch() {
    const { view, partners, guess, expected } = sweepFixture(await (await fetch(sweepUrl)).bytes());
    const difference = largestDifference(await sweep(view, partners, guess), expected);
    const { pipelineCache } = tf.backend() as unknown as { pipelineCache: object };
    return { difference, kernelRan: Object.keys(pipelineCache).some((key) => key.includes("planeSweep")) };
  },
};

declare global {
  var inWorker: typeof probe;
}

globalThis.inWorker = probe;
exposeInference(wasmUrl);
