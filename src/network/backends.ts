// Chooses the backend that the network runs on.
import { InputError } from "../core/input-error.ts";
import { checkGpu } from "./gpu-check.ts";
import type { Kernels } from "./kernels/kernels.ts";
import { checkKnownAnswer } from "./known-answer.ts";
import { startStockWasm, startWasm, type WasmOptions } from "./wasm-backend.ts";
import { GpuFailure } from "./webgpu-adapter.ts";
import { startWebGpu } from "./webgpu-backend.ts";

export type BackendName = "webgpu" | "wasm";

export interface Backend {
  readonly name: BackendName;
  /** A sentence that says why this one runs. */
  readonly reason: string;
  readonly kernels: Kernels;
  /** Settles when the device is lost, and with it every tensor. */
  readonly lost?: Promise<unknown>;
  stop(): void;
}

export interface BackendOptions {
  /** A backend's name, as the user typed it. No other is then tried. */
  readonly force?: string | null;
  /** Why WebGPU is not to be tried. */
  readonly avoidWebGpu?: string;
  readonly wasm?: WasmOptions;
}

/** Makes the best backend that passes its check the current one: WebGPU on hardware, then WASM. */
export async function startBackend({ force, avoidWebGpu, wasm }: BackendOptions = {}): Promise<Backend> {
  if (force === "wasm") return runOnWasm("WASM was asked for.", wasm);
  if (force && force !== "webgpu") throw new InputError(`"${force}" is not a backend. Choose webgpu or wasm.`);
  const withoutWebGpu = (cause: string) => {
    if (force) throw new InputError(`WebGPU was asked for, but ${cause}. Leave the backend out, or ask for wasm.`);
    return runOnWasm(`WebGPU is not used: ${cause}.`, wasm);
  };
  if (avoidWebGpu) return withoutWebGpu(avoidWebGpu);
  return runOnWebGpu(Boolean(force), wasm).catch((error: Error) => withoutWebGpu(error.message));
}

async function runOnWebGpu(forced: boolean, wasm?: WasmOptions): Promise<Backend> {
  // The check needs it, and so does the fall-back. A browser that has just started takes long to find an adapter.
  const { adapter, software, kernels, lost, stop } = await startWebGpu(forced, startStockWasm(wasm));
  try {
    await checkGpu(kernels, wasm);
  } catch (error) {
    stop();
    throw error instanceof GpuFailure ? new Error(`its device failed (${error.detail})`) : error;
  }
  const reason = software ? `WebGPU was asked for, and runs in software on ${adapter}.` : `WebGPU runs on ${adapter}.`;
  return { name: "webgpu", reason, kernels, lost, stop };
}

async function runOnWasm(reason: string, options?: WasmOptions): Promise<Backend> {
  const kernels = await startWasm(options);
  await checkKnownAnswer(kernels).catch((error: Error) => {
    throw new Error(`WASM cannot be trusted here: ${error.message}.`);
  });
  return { name: "wasm", reason, kernels, stop() {} };
}
