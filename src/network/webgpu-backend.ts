// Starts the WebGPU backend.
import { requestAdapter } from "../core/gpu-adapter.ts";
import type { Kernels } from "./kernels/kernels.ts";
import { acceptAdapter, NO_ADAPTER } from "./webgpu-adapter.ts";

export interface RunningWebGpu {
  readonly adapter: string;
  readonly software: boolean;
  readonly kernels: Kernels;
  /** Settles when the device is lost or stopped. */
  readonly lost: Promise<unknown>;
  stop(): void;
}

/**
 * Makes WebGPU the current backend, on a device of our own: tfjs handles neither a null adapter nor a lost device.
 * `meanwhile` may start another backend, and is over before this returns or throws.
 */
export async function startWebGpu(allowSoftware: boolean, meanwhile?: Promise<unknown>): Promise<RunningWebGpu> {
  const gpu = globalThis.navigator?.gpu;
  const finding = gpu && requestAdapter(gpu, { powerPreference: "high-performance" });
  await Promise.allSettled([finding, meanwhile]);
  if (!gpu) throw new Error("this browser or runtime does not offer it");
  const adapter = await finding;
  if (!adapter) throw new Error(NO_ADAPTER);
  const { info, limits } = adapter;
  const { name, software } = acceptAdapter(info, allowSoftware);

  const { registerDevice } = await import("./kernels/webgpu/webgpu-kernels.ts");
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
  const kernels = await registerDevice(device, info, software);
  return { adapter: name, software, kernels, lost: device.lost, stop: () => device.destroy() };
}
