// Runs inside the inference worker, and makes its software adapter pass for hardware.
import { RecordingBackend } from "../../src/network/kernels/webgpu/recording-backend.ts";
import { SHARED_TILINGS } from "../../src/network/kernels/webgpu/tunings.ts";

let shaders = new Set<string>();

/** A faulty tile leaves out some of its pixels, and reports no error. */
export function passForHardware({ faultyTile }: { faultyTile?: number } = {}): void {
  const info = { vendor: "nvidia", architecture: "", description: "a stand-in", isFallbackAdapter: false };
  Object.defineProperty(GPUAdapter.prototype, "info", { get: () => info });
  // A tiny network's layers would all get the smallest tile.
  let turn = 0;
  Object.assign(SHARED_TILINGS, { find: () => SHARED_TILINGS[turn++ % SHARED_TILINGS.length] });
  if (faultyTile !== undefined) Object.assign(SHARED_TILINGS[faultyTile], { pixels: 1000 });

  const { runWebGPUProgram } = RecordingBackend.prototype;
  RecordingBackend.prototype.runWebGPUProgram = function (program, ...rest) {
    if (program.uniforms?.includes("workgroupsAcross")) shaders.add(program.shaderKey);
    return runWebGPUProgram.call(this, program, ...rest);
  };
}

/** Our own shaders that ran since the last call. A formula's code is its key, and a head's size ends attention's. */
export function takeShaders(): string[] {
  const keys = [...shaders].map((key) => (key.includes("fn main") ? "formula" : key.replace(/^(attend.*)_\d+$/, "$1")));
  shaders = new Set();
  return [...new Set(keys)].sort();
}
