import * as tf from "@tensorflow/tfjs-core";

export interface RunningWebGpu {
  readonly adapter: string;
  readonly software: boolean;
  /** Settles when the device is lost or stopped. */
  readonly lost: Promise<unknown>;
  stop(): void;
}

/** Chromium does not flag every software driver as a fallback adapter. */
const SOFTWARE_DRIVERS = /swiftshader|llvmpipe|lavapipe|basic render/i;

/** Makes WebGPU the current backend, on a device of our own: tfjs handles neither a null adapter nor a lost device. */
export async function startWebGpu(allowSoftware: boolean): Promise<RunningWebGpu> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) throw new Error("this browser or runtime does not offer it");
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("it has no adapter on this machine");
  const { info, limits } = adapter;
  const name = info.description || `${info.vendor} ${info.architecture}`.trim() || "an unnamed adapter";
  const software = info.isFallbackAdapter || SOFTWARE_DRIVERS.test(`${name} ${info.architecture}`);
  if (software && !allowSoftware) throw new Error(`its only adapter, ${name}, is a software one and slower than WASM`);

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
  // After an error such as lack of memory, the device would go on and return zeros. Treat it as lost.
  device.addEventListener("uncapturederror", () => device.destroy());
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => new WebGPUBackend(device, info));
  await tf.setBackend("webgpu");
  return { adapter: name, software, lost: device.lost, stop: () => device.destroy() };
}
