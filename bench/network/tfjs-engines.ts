// The work that our own network is timed on.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { BackendName } from "../../src/network/backends.ts";
import type { Kernels } from "../../src/network/kernels/kernels.ts";
import { createPass } from "../../src/network/kernels/pass.ts";
import { stockKernels } from "../../src/network/kernels/stock.ts";
import { createPhotoEncoder } from "../../src/network/photo-encoder.ts";
import { readSafetensors } from "../../src/network/safetensors.ts";
import { findEncoder, openDetector } from "../../src/node/open-detector.ts";
import { startNodeBackend } from "../../src/node/shared-backend.ts";
import { timeIterations, unseen, withWorkToDo } from "../../src/pipeline/benchmark/workloads.ts";
import { createDetector } from "../../src/verdict/detector.ts";
import type { Detector, DetectRequest } from "../../src/verdict/types.ts";
import { type Engine, outputOf } from "./engine.ts";
import { MODEL, manifest, tokensOf } from "./shipped-model.ts";

const ITERATIONS = 5;

export const TFJS_ENGINES = {
  ours: async (request, backend) => detection(await openDetector({ backend }), request),

  async stock(request, backend) {
    await startNodeBackend(backend);
    return detection(await detectorOn(stockKernels), request);
  },

  async host(request, backend) {
    const { kernels } = await startNodeBackend(backend);
    return detection(await detectorOn(takingNoTime(kernels)), request);
  },

  async iteration(request, backend) {
    const detector = await openDetector({ backend });
    return async () => {
      const ms = await timeIterations(async (iterations, onStep) => {
        for await (const step of detector.correct(withWorkToDo(request), iterations)) onStep(step);
      }, ITERATIONS);
      return { output: [], ms: ms / ITERATIONS };
    };
  },

  async "photo-encoder"({ view: { photo } }, backend) {
    const { kernels } = await startNodeBackend(backend);
    const weights = readSafetensors(await readFile(await findEncoder()), "The photo encoder");
    const encoder = createPhotoEncoder(kernels, manifest.photoEncoder, weights);
    const pass = createPass(kernels, (patches) => [encoder.encode(patches)]);
    return async () => ({ output: await pass.run([encoder.cut(photo, tokensOf(photo))]) });
  },
} satisfies Record<string, (request: DetectRequest, backend: BackendName) => Promise<Engine>>;

async function detectorOn(kernels: Kernels): Promise<Detector> {
  const [weights, encoder] = [await readFile(join(MODEL, "dedn.safetensors")), await readFile(await findEncoder())];
  return createDetector(kernels, { manifest, weights, encoder });
}

/** Each pass runs once. After that its inputs are copied, as to a GPU, and a copy of the same answer comes back at once. */
function takingNoTime(kernels: Kernels): Kernels {
  return {
    ...kernels,
    record(steps) {
      const pass = createPass(kernels, steps);
      let answer: Float32Array[] | undefined;
      return {
        ...pass,
        async run(inputs) {
          answer ??= await pass.run(inputs);
          for (const { values } of inputs) values.slice();
          return answer.map((values) => values.slice());
        },
      };
    },
  };
}

function detection(detector: Detector, request: DetectRequest): Engine {
  return async () => {
    const detected = await detector.detect(unseen(request));
    // A partner that was set aside would make two views look as quick as one.
    const { notes } = detected.evidence;
    if (notes.length > 0) throw new Error(notes.join(" "));
    return { output: outputOf(detected) };
  };
}
