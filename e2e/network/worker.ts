// The worker of the network's tests.
import wasmUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import * as tf from "@tensorflow/tfjs-core";
import sweepUrl from "../../src/geometry/fixtures/sweep.safetensors?url";
import { sweep } from "../../src/geometry/plane-sweep.ts";
import { sweepFixture } from "../../src/geometry/testing/sweep-fixture.ts";
import { startBackend } from "../../src/network/backends.ts";
import type { RecordingBackend } from "../../src/network/kernels/webgpu/recording-backend.ts";
import { largestDifference } from "../../src/network/testing/largest-difference.ts";
import { exposeInference } from "../../src/pipeline/inference/worker.ts";
import { passForHardware, takeShaders } from "./as-hardware.ts";
import { kernelsAgainstStock, replaysAgainstEager } from "./kernel-checks.ts";

/** What a test can do to the real inference worker, from inside it. */
const probe = {
  usage() {
    const backend = tf.backend() as RecordingBackend;
    const buffers = backend.bufferManager?.getNumUsedBuffers() ?? 0;
    const pooled = backend.bufferManager?.getNumFreeBuffers() ?? 0;
    return { tensors: tf.memory().numTensors, buffers: buffers + pooled };
  },

  /** Loses the device while the running job next waits for it. */
  loseDeviceAtNextRead() {
    const backend = tf.backend() as RecordingBackend;
    const checked = backend.checked.bind(backend);
    backend.checked = (work) => {
      const reading = checked(work);
      backend.device.destroy();
      return reading;
    };
  },

  /** Makes the device drop its next work, as it does when it is out of memory, though it is not lost. */
  spoilNextSubmit() {
    const { device } = tf.backend() as RecordingBackend;
    device.queue.submit = () => void device.createBuffer({ size: 4, usage: 0 });
  },

  passForHardware,
  takeShaders,
  /** Starts the backend alone, as the page would, and gives its reason. */
  start: async () => (await startBackend({ wasm: { wasmUrl } })).reason,

  kernelsAgainstStock,
  replaysAgainstEager,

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
