// What a process that runs the network is told, and what it gives back.
import type { BackendName } from "../../src/network/backends.ts";
import type { Detection, DetectRequest } from "../../src/verdict/types.ts";

export interface OrtSettings {
  /** An entry point of the package onnxruntime-web. */
  readonly build: "wasm" | "webgpu" | "all";
  readonly model: string;
  readonly threads: number;
  /** Whether a CPU stands in for the GPU. */
  readonly software?: boolean;
  /** Records the GPU's commands once, and replays them. */
  readonly capture?: boolean;
}

/** What a process is to run, again and again. */
export type EngineSpec = { readonly backend: BackendName; readonly request: DetectRequest } & (
  | { readonly kind: "ours" | "stock" | "iteration" | "photo-encoder" | "host" }
  | { readonly kind: "ort"; readonly settings: OrtSettings }
);

/** Does the work once. It gives its own time where only a part of the call counts. */
export type Engine = () => Promise<{ readonly output: Float32Array[]; readonly ms?: number }>;

/** What two engines must agree on, all in log depth. */
export function outputOf({ field, secondOpinion }: Detection): Float32Array[] {
  return [field.centre, field.scale, ...(secondOpinion ? [secondOpinion.data.map(Math.log)] : [])];
}
