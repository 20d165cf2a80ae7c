// ONNX Runtime Web's WebGPU builds are a browser's. This is what they need to run in Node, on Dawn.
import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import type * as Ort from "onnxruntime-web";
import { installDawn } from "../../src/node/dawn.ts";
import type { OrtSettings } from "./engine.ts";

const RUNTIMES = { webgpu: "asyncify", all: "jsep" };

export async function loadOrt({ build, threads, software }: OrtSettings): Promise<typeof Ort> {
  const ort: typeof Ort = await import(build === "wasm" ? "onnxruntime-web" : `onnxruntime-web/${build}`);
  ort.env.wasm.numThreads = threads;
  if (build === "wasm") return ort;

  await installDawn(true);
  acceptSharedMemory();
  // V8 would spend a minute optimising the runtime, on the cores that a software adapter runs its shaders on.
  if (software) setFlagsFromString("--liftoff-only");
  const runtime = `onnxruntime-web/ort-wasm-simd-threaded.${RUNTIMES[build]}`;
  ort.env.wasm.wasmPaths = { mjs: import.meta.resolve(`${runtime}.mjs`) };
  ort.env.wasm.wasmBinary = await readFile(new URL(import.meta.resolve(`${runtime}.wasm`)));
  ort.env.webgpu.powerPreference = "high-performance";
  return ort;
}

/** The specification lets `writeBuffer` read a SharedArrayBuffer. Dawn's Node binding does not. */
function acceptSharedMemory(): void {
  const write = GPUQueue.prototype.writeBuffer;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, start = 0, size) {
    const bytes = data instanceof SharedArrayBuffer ? new Uint8Array(data) : data;
    if (!(bytes instanceof Uint8Array)) return write.call(this, buffer, offset, data as BufferSource, start, size);
    return write.call(this, buffer, offset, bytes.slice(start, size === undefined ? undefined : start + size));
  };
}
