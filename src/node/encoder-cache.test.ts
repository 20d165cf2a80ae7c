import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { ensureEncoder } from "./encoder-cache.ts";

const content = Buffer.alloc(200_000, "encoder");
const sha256 = createHash("sha256").update(content).digest("hex");
const pinned = { repository: "owner/name", revision: "abc", bytes: content.length, sha256 };

let cache: string;
let server: Server;
let requests: unknown[];
let answer: (response: ServerResponse) => void;

beforeEach(async () => {
  cache = await mkdtemp(join(tmpdir(), "encoder-cache-"));
  requests = [];
  answer = (response) => response.end(content);
  server = createServer((request, response) => {
    requests.push(request.url);
    answer(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("DEPTH_INSPECTOR_CACHE", cache);
  vi.stubEnv("DEPTH_INSPECTOR_ENCODER", "");
});

afterEach(async () => {
  vi.unstubAllEnvs();
  server.close().closeAllConnections();
  await rm(cache, { recursive: true });
});

describe("ensureEncoder", () => {
  it("downloads the pinned revision once, with progress", async () => {
    const onProgress = vi.fn();
    const path = await ensureEncoder({ onProgress }, pinned);
    expect(content.equals(await readFile(path))).toBe(true);
    expect(onProgress).toHaveBeenLastCalledWith(content.length, content.length);
    expect(await ensureEncoder({}, pinned)).toBe(path);
    expect(requests).toEqual(["/owner/name/resolve/abc/model.safetensors"]);
  });

  it("repairs a corrupt copy of the right size", async () => {
    const path = await ensureEncoder({}, pinned);
    await writeFile(path, Buffer.alloc(content.length));
    expect(content.equals(await readFile(await ensureEncoder({}, pinned)))).toBe(true);
  });

  it("lets several runs start on an empty cache", async () => {
    await Promise.all([1, 2, 3].map(() => ensureEncoder({}, pinned)));
    expect(await readdir(join(cache, "abc"))).toEqual(["model.safetensors"]);
  });

  it.each<[string, typeof answer, RegExp]>([
    ["an error", (response) => response.writeHead(503).end(), /status 503/],
    ["other bytes", (response) => response.end(Buffer.alloc(content.length)), /wrong SHA-256/],
    ["too much", (response) => response.end(Buffer.alloc(2 * content.length)), /larger file/],
    ["half and hangs up", (response) => response.write(content.subarray(0, 999), () => response.destroy()), /closed/],
  ])("keeps nothing when the server sends %s", async (_, faulty, cause) => {
    answer = faulty;
    const attempt = ensureEncoder({}, pinned);
    await expect(attempt).rejects.toThrow(cause);
    await expect(attempt).rejects.toThrow(/--encoder/);
    expect(await readdir(join(cache, "abc"))).toEqual([]);
  });

  it("stops when cancelled", async () => {
    answer = (response) => response.write(content.subarray(0, 999));
    const controller = new AbortController();
    const attempt = ensureEncoder({ signal: controller.signal, onProgress: () => controller.abort() }, pinned);
    await expect(attempt).rejects.toMatchObject({ name: "AbortError" });
    expect(await readdir(join(cache, "abc"))).toEqual([]);
  });

  it("uses a named folder in place of the download, and never changes it", async () => {
    const path = join(cache, "model.safetensors");
    await expect(ensureEncoder({ folder: cache }, pinned)).rejects.toThrow(/no readable file/);
    await writeFile(path, "other");
    await expect(ensureEncoder({ folder: cache }, pinned)).rejects.toThrow(/damaged/);
    expect(await readFile(path, "utf8")).toBe("other");
    await writeFile(path, content);
    vi.stubEnv("DEPTH_INSPECTOR_ENCODER", cache);
    expect(await ensureEncoder({}, pinned)).toBe(path);
    expect(requests).toEqual([]);
  });
});
