import { readFile } from "node:fs/promises";
import type * as Ort from "onnxruntime-web";
import { resizePhoto } from "../../src/depth/resample.ts";
import type { DetectRequest } from "../../src/diagnosis/types.ts";
import type { BackendName } from "../../src/network/backends.ts";
import { CELLS_PER_TOKEN, fillHoles, logDepthOnGrid } from "../../src/network/dedn/grid.ts";
import { installDawn } from "../../src/node/dawn.ts";
import type { Engine, OrtSettings } from "./engine.ts";
import { manifest, tokensOf } from "./shipped-model.ts";

const RUNTIMES = { webgpu: "asyncify", all: "jsep" };

/** One detection in ONNX Runtime Web. The maps get onto the network's grid by the product's own code. */
export async function openOrt({ view }: DetectRequest, backend: BackendName, settings: OrtSettings): Promise<Engine> {
  if (backend === "webgpu") await installDawn(true);
  const ort = await loadBuild(settings);
  const provider = { name: backend, preferredLayout: settings.layout, validationMode: "disabled" } as const;
  const session = await ort.InferenceSession.create(await readFile(settings.model), {
    executionProviders: [backend === "webgpu" ? provider : "wasm"],
    graphOptimizationLevel: "all",
    logSeverityLevel: 3,
  });

  const { rows, columns } = tokensOf(view.photo);
  const sized = (side: number) => ({ width: columns * side, height: rows * side });
  const [seen, grid] = [sized(manifest.photoEncoder.patch), sized(CELLS_PER_TOKEN)];
  return async () => {
    const prediction = fillHoles(logDepthOnGrid(view.prediction, grid)).data;
    const { centre, scale, opinion } = await session.run({
      photo: new ort.Tensor(resizePhoto(view.photo, seen), [seen.height, seen.width, 3]),
      colours: new ort.Tensor(resizePhoto(view.photo, grid), [1, grid.height, grid.width, 3]),
      prediction: new ort.Tensor(prediction, [1, 1, grid.height, grid.width]),
    });
    return { output: [centre, scale, opinion].map(({ data }) => data as Float32Array) };
  };
}

async function loadBuild({ build, threads }: OrtSettings): Promise<typeof Ort> {
  const ort: typeof Ort = await import(build === "wasm" ? "onnxruntime-web" : `onnxruntime-web/${build}`);
  ort.env.wasm.numThreads = threads;
  if (build === "wasm") return ort;
  // The WebGPU builds are a browser's, which would fetch their runtime. Node has to hand it to them.
  const runtime = `onnxruntime-web/ort-wasm-simd-threaded.${RUNTIMES[build]}`;
  ort.env.wasm.wasmPaths = { mjs: import.meta.resolve(`${runtime}.mjs`) };
  ort.env.wasm.wasmBinary = await readFile(new URL(import.meta.resolve(`${runtime}.wasm`)));
  ort.env.webgpu.powerPreference = "high-performance";
  return ort;
}
