import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { acceptAdapter, GpuFailure, NO_ADAPTER } from "./webgpu-adapter.ts";

export interface RunningWebGpu {
  readonly adapter: string;
  readonly software: boolean;
  /** Settles when the device is lost or stopped. */
  readonly lost: Promise<unknown>;
  stop(): void;
}

/** Makes WebGPU the current backend, on a device of our own: tfjs handles neither a null adapter nor a lost device. */
export async function startWebGpu(allowSoftware: boolean): Promise<RunningWebGpu> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) throw new Error("this browser or runtime does not offer it");
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error(NO_ADAPTER);
  const { info, limits } = adapter;
  const { name, software } = acceptAdapter(info, allowSoftware);

  const { WebGPUBackend } = await import("@tensorflow/tfjs-backend-webgpu");
  // tfjs sizes its workgroups for the adapter's limits, which a device does not get unasked.
  const device = await adapter.requestDevice({
    requiredLimits: {
      maxBufferSize: limits.maxBufferSize,
      maxStorageBufferBindingSize: limits.maxStorageBufferBindingSize,
      maxComputeWorkgroupSizeX: limits.maxComputeWorkgroupSizeX,
      maxComputeInvocationsPerWorkgroup: limits.maxComputeInvocationsPerWorkgroup,
      maxComputeWorkgroupStorageSize: limits.maxComputeWorkgroupStorageSize,
    },
  });
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => withCheckedReads(new WebGPUBackend(device, info), device));
  await tf.setBackend("webgpu");
  return { adapter: name, software, lost: device.lost, stop: () => device.destroy() };
}

const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;

/** After an error, such as lack of memory, a device goes on and returns zeros. So no result is read past one. */
function withCheckedReads(backend: WebGPUBackend, device: GPUDevice): WebGPUBackend {
  const watch = () => {
    for (const kind of ERROR_KINDS) device.pushErrorScope(kind);
  };
  const read = backend.getBufferData.bind(backend);
  let failure: Promise<GPUError | null | undefined> = Promise.resolve(null);
  watch();
  backend.getBufferData = async (buffer) => {
    const reading = read(buffer).catch(() => null);
    failure = Promise.all([failure, ...ERROR_KINDS.map(() => device.popErrorScope())]).then((all) => all.find(Boolean));
    watch();
    const [values, error] = await Promise.all([reading, failure]);
    if (values && !error) return values;
    device.destroy();
    throw new GpuFailure(
      `The GPU failed: ${error?.message.split("\n")[0] ?? "its device was lost."} Try the wasm backend.`,
    );
  };
  return backend;
}
