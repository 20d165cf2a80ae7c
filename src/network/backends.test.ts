import * as tf from "@tensorflow/tfjs-core";
import { afterEach, describe, expect, it, vi } from "vitest";
import { startBackend } from "./backends.ts";

// Stands in for a driver that reports no error and computes nothing. Real devices are tested in e2e/network.spec.ts.
vi.mock("./kernels/webgpu/webgpu-kernels.ts", async () => {
  const { stockKernels } = await import("./kernels/stock.ts");
  const { zerosLike } = await import("@tensorflow/tfjs-core");
  return { registerDevice: async () => ({ ...stockKernels, standardise: zerosLike }) };
});

function offerAdapter(info: Partial<GPUAdapterInfo> | null) {
  const device = { destroy: vi.fn(), lost: new Promise(() => {}) };
  const adapter = info && { info, limits: {}, requestDevice: async () => device };
  // As Chromium on Vulkan does, it gives none to the first request.
  vi.stubGlobal("navigator", {
    gpu: { requestAdapter: vi.fn().mockResolvedValueOnce(null).mockResolvedValue(adapter) },
  });
  return device;
}

afterEach(() => vi.unstubAllGlobals());

describe("startBackend", () => {
  it("runs WASM where there is no WebGPU", async () => {
    expect(await startBackend()).toMatchObject({ name: "wasm", reason: expect.stringContaining("does not offer") });
    expect(tf.getBackend()).toBe("wasm");
  });

  it.each([
    ["a null adapter", null, /no adapter/],
    ["a fallback adapter", { description: "Slow", isFallbackAdapter: true }, /Slow, is a software one/],
    ["an unflagged software driver", { vendor: "google", architecture: "swiftshader" }, /software/],
  ])("passes over %s, and says so", async (_, info, reason) => {
    offerAdapter(info);
    expect(await startBackend()).toMatchObject({ name: "wasm", reason: expect.stringMatching(reason) });
  });

  it("catches a GPU that returns zeros, frees it, and runs WASM", async () => {
    await startBackend({ force: "wasm" });
    const device = offerAdapter({ description: "Faulty" });
    expect(await startBackend()).toMatchObject({
      name: "wasm",
      reason: expect.stringContaining("wrong answer in a test of a layer norm"),
    });
    expect(device.destroy).toHaveBeenCalled();
    expect(await tf.add(1, 2).array()).toBe(3);
  });

  it("tries no other backend than a forced one", async () => {
    offerAdapter(null);
    await expect(startBackend({ force: "webgpu" })).rejects.toThrow(/WebGPU was asked for, but it has no adapter/);
    expect((await startBackend({ force: "wasm" })).reason).toBe("WASM was asked for.");
    await expect(startBackend({ force: "cuda" })).rejects.toThrow(/"cuda" is not a backend/);
  });
});
