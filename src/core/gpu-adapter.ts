// Asks for a WebGPU adapter.

/** Chromium on Vulkan gives none to the first request after it starts, and its GPU to the next. */
export async function requestAdapter(gpu: GPU, options?: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  return (await gpu.requestAdapter(options)) ?? gpu.requestAdapter(options);
}
