import { afterEach, describe, expect, it, vi } from "vitest";
import { publishParts } from "../../node/page-files.ts";
import { fetchModel, MissingEncoder } from "./fetch-model.ts";

const BASE = "https://example.test/tools/depth/";
const weights = Buffer.from("weights");
const encoder = Buffer.alloc(9 * 2 ** 20, "encoder");
const inFolder = (folder: string, file: Buffer) =>
  [...publishParts(file)].map(([name, bytes]) => [`${folder}/${name}`, bytes] as const);
const parts = new Map([...inFolder("weights", weights), ...inFolder("encoder", encoder)]);
const [weightsPart] = parts.keys();

function serve(changes: Record<string, Response> = {}) {
  vi.stubGlobal("fetch", async (url: URL) => {
    const path = url.href.replace(BASE, "");
    return changes[path] ?? new Response(parts.get(path) ?? '{"formatVersion": 1}');
  });
}

afterEach(() => vi.unstubAllGlobals());

describe("fetchModel", () => {
  it.each([
    ["over HTTPS", crypto],
    ["over plain HTTP", {}],
  ])("joins the files' parts from under a sub-path %s, with progress", async (_, crypto) => {
    serve();
    vi.stubGlobal("crypto", crypto);
    const onProgress = vi.fn();
    const files = await fetchModel(BASE, onProgress);
    expect(files.manifest).toEqual({ formatVersion: 1 });
    expect([
      weights.equals(files.weights),
      files.encoder && encoder.equals(files.encoder.subarray(0, files.encoder.length)),
    ]).toEqual([true, true]);
    const total = weights.length + encoder.length;
    expect(onProgress).toHaveBeenLastCalledWith(total, total);
  });

  it("asks for no encoder where the model holds its own", async () => {
    const manifest = new Response('{"architecture": "paper"}');
    serve({ "weights/manifest.json": manifest, "encoder/parts.json": new Response("", { status: 404 }) });
    expect((await fetchModel(BASE, vi.fn())).encoder).toBeUndefined();
  });

  it.each([
    ["a 404", new Response("", { status: 404 })],
    ["the page itself", new Response("<!doctype html>", { headers: { "content-type": "text/html; charset=utf-8" } })],
  ])("takes %s as a missing encoder", async (_, response) => {
    serve({ "encoder/parts.json": response });
    await expect(fetchModel(BASE, vi.fn())).rejects.toBeInstanceOf(MissingEncoder);
  });

  it.each([
    ["weights/manifest.json", new Response('{"formatV'), /manifest\.json: .*cut short/],
    ["weights/parts.json", new Response('{"formatVersion": 2}'), /parts\.json: .*another version/],
    [weightsPart, new Response("", { status: 404 }), /\.bin: .*does not have/],
    [weightsPart, new Response("weighty"), /\.bin: .*wrong SHA-256/],
    ["encoder/parts.json", new Response("", { status: 500 }), /parts\.json: .*status 500/],
  ])("names a fault in %s", async (path, response, message) => {
    serve({ [path]: response });
    await expect(fetchModel(BASE, vi.fn())).rejects.toThrow(message);
  });
});
