import { afterEach, describe, expect, it, vi } from "vitest";
import { fetchModel, MissingEncoder } from "./inference-files.ts";

const BASE = "https://example.test/tools/depth/";
const sized = (length: number) => new Response(new Uint8Array(length), { headers: { "content-length": `${length}` } });

function serve(changes: Record<string, Response> = {}) {
  const files: Record<string, Response> = {
    "weights/manifest.json": new Response('{"formatVersion": 1}'),
    "weights/dedn.safetensors": sized(10),
    "encoder/model.safetensors": sized(90),
    ...changes,
  };
  vi.stubGlobal("fetch", async (url: URL) => files[url.href.replace(BASE, "")]);
}

afterEach(() => vi.unstubAllGlobals());

describe("fetchModel", () => {
  it("loads the three files from under a sub-path, with progress", async () => {
    serve();
    const onProgress = vi.fn();
    const { manifest, weights, encoder } = await fetchModel(BASE, onProgress);
    expect([manifest, weights.length, encoder.length]).toEqual([{ formatVersion: 1 }, 10, 90]);
    expect(onProgress).toHaveBeenLastCalledWith(100, 100);
  });

  it.each([
    ["a 404", new Response("", { status: 404 })],
    ["the page itself", new Response("<!doctype html>", { headers: { "content-type": "text/html; charset=utf-8" } })],
  ])("takes %s as a missing encoder", async (_, response) => {
    serve({ "encoder/model.safetensors": response });
    await expect(fetchModel(BASE, vi.fn())).rejects.toBeInstanceOf(MissingEncoder);
  });

  it.each([
    ["weights/manifest.json", new Response('{"formatV'), /manifest\.json: .*cut short/],
    ["weights/dedn.safetensors", new Response("", { status: 404 }), /dedn\.safetensors: .*does not have/],
    ["encoder/model.safetensors", new Response("", { status: 500 }), /model\.safetensors: .*status 500/],
  ])("names a fault in %s", async (path, response, message) => {
    serve({ [path]: response });
    await expect(fetchModel(BASE, vi.fn())).rejects.toThrow(message);
  });
});
