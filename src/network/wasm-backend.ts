// Starts the WASM backend.
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "./kernels/kernels.ts";
import { type Engine, startEngine, type Threads } from "./kernels/wasm/engine.ts";
import { wasmKernels } from "./kernels/wasm/wasm-kernels.ts";

export interface WasmOptions {
  /** Where a browser finds tfjs's SIMD binary. Node finds it beside the package. */
  readonly wasmUrl?: string;
  readonly threads?: Threads;
}

/** Like tfjs's own WASM backend, it starts once and stays. Its threads sleep between jobs. */
let engine: Promise<Engine> | undefined;

/** Makes tfjs's own WASM backend the current one. */
export async function startStockWasm({ wasmUrl }: WasmOptions = {}): Promise<void> {
  // Our kernels bring their own threads. tfjs's need blob: workers, break when minified, and do not run in Node.
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  if (wasmUrl) {
    setWasmPaths({
      "tfjs-backend-wasm.wasm": wasmUrl,
      "tfjs-backend-wasm-simd.wasm": wasmUrl,
      "tfjs-backend-wasm-threaded-simd.wasm": wasmUrl,
    });
  }
  if (!(await tf.setBackend("wasm"))) throw new Error("WASM did not start. It needs WebAssembly with SIMD.");
}

/** Makes WASM the current backend. */
export async function startWasm(options: WasmOptions = {}): Promise<Kernels> {
  await startStockWasm(options);
  engine ??= startEngine(options.threads);
  return wasmKernels(await engine);
}
