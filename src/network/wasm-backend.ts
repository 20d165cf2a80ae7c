import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "./kernels/kernels.ts";
import { stockKernels } from "./kernels/stock.ts";

export interface WasmOptions {
  /** Where a browser finds tfjs's SIMD binary. Node finds it beside the package. */
  readonly wasmUrl?: string;
}

/** Makes WASM the current backend. */
export async function startWasm({ wasmUrl }: WasmOptions = {}): Promise<{ kernels: Kernels; stop(): void }> {
  // The threaded build rebuilds its own code from a function's text, which a minifier breaks.
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  if (wasmUrl) {
    setWasmPaths({
      "tfjs-backend-wasm.wasm": wasmUrl,
      "tfjs-backend-wasm-simd.wasm": wasmUrl,
      "tfjs-backend-wasm-threaded-simd.wasm": wasmUrl,
    });
  }
  if (!(await tf.setBackend("wasm"))) throw new Error("WASM did not start. It needs WebAssembly with SIMD.");
  return { kernels: stockKernels, stop() {} };
}
