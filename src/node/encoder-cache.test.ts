import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { ensureEncoder } from "./encoder-cache.ts";
import { toHalfPrecision } from "./half-precision.ts";
import { sha256 } from "./hashes.ts";

const content = await readFile(new URL("../network/dedn/fixtures/tiny/model.safetensors", import.meta.url));
const half = toHalfPrecision(content, "");
const hashes = { sha256: sha256(content), halfSha256: sha256(half) };
const pinned = { repository: "owner/name", revision: "abc", bytes: content.length, ...hashes };

let cache: string;
let server: Server;
let requests: unknown[];
let ranges: unknown[];
let answer: (response: ServerResponse, start: number) => void;

// Waits are noted, and cut short unless a test needs their length.
const clock = vi.hoisted(() => ({ pauses: [] as number[], speed: 100 }));
vi.mock("node:timers/promises", async (original) => {
  const timers = await original<typeof import("node:timers/promises")>();
  const setTimeout = (milliseconds: number) => {
    clock.pauses.push(milliseconds);
    return timers.setTimeout(milliseconds / clock.speed);
  };
  return { ...timers, setTimeout };
});

/** Hangs up at `end`. */
function sendFrom(response: ServerResponse, start: number, end = content.length): void {
  const range = { "Content-Range": `bytes ${start}-${content.length - 1}/${content.length}` };
  response.writeHead(start > 0 ? 206 : 200, start > 0 ? range : {});
  if (end >= content.length) response.end(content.subarray(start));
  else response.write(content.subarray(start, end), () => setTimeout(() => response.destroy(), 50));
}

const kept = () => readdir(join(cache, "abc-half"));

async function leave(files: Record<string, string | Uint8Array>): Promise<void> {
  await mkdir(join(cache, "abc-half"));
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(cache, "abc-half", name), bytes);
}

async function expectWhole(): Promise<void> {
  expect(half.equals(await readFile(await ensureEncoder({}, pinned)))).toBe(true);
  expect(await kept()).toEqual(["model.safetensors"]);
}

beforeEach(async () => {
  cache = await mkdtemp(join(tmpdir(), "encoder-cache-"));
  [requests, ranges, clock.pauses, clock.speed] = [[], [], [], 100];
  answer = sendFrom;
  server = createServer((request, response) => {
    requests.push(request.url);
    ranges.push(request.headers.range);
    answer(response, Number(/\d+/.exec(request.headers.range ?? "") ?? 0));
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
  it("downloads the pinned revision once, with progress, and keeps it in half precision", async () => {
    const onProgress = vi.fn();
    const path = await ensureEncoder({ onProgress }, pinned);
    expect(half.equals(await readFile(path))).toBe(true);
    expect(onProgress).toHaveBeenLastCalledWith(content.length, content.length);
    expect(await ensureEncoder({}, pinned)).toBe(path);
    expect(requests).toEqual(["/owner/name/resolve/abc/model.safetensors"]);
  });

  it("repairs a corrupt copy of the right size", async () => {
    const path = await ensureEncoder({}, pinned);
    await writeFile(path, Buffer.alloc(half.length));
    expect(half.equals(await readFile(await ensureEncoder({}, pinned)))).toBe(true);
  });

  it("downloads once for several runs that start on an empty cache", async () => {
    clock.speed = 1;
    const onNote = vi.fn();
    await Promise.all([1, 2, 3].map(() => ensureEncoder({ onNote }, pinned)));
    expect(await kept()).toEqual(["model.safetensors"]);
    expect(requests).toHaveLength(1);
    expect(onNote.mock.calls).toEqual(Array(2).fill([expect.stringContaining("Another run")]));
  });

  it("takes over from a run that was killed, and goes on from its bytes", async () => {
    await leave({ lock: "", download: content.subarray(0, 5000) });
    await expectWhole();
    expect(ranges).toEqual(["bytes=5000-"]);
  });

  it("resumes as often as the connection breaks, while bytes still come", async () => {
    const step = Math.ceil(content.length / 9);
    answer = (response, start) => sendFrom(response, start, start + step);
    await expectWhole();
    expect([...new Set(ranges)]).toEqual([undefined, ...[1, 2, 3, 4, 5, 6, 7, 8].map((i) => `bytes=${i * step}-`)]);
  });

  it.each<[string, Uint8Array, typeof answer]>([
    ["the server ignores ranges", content.subarray(0, 5000), (response) => response.end(content)],
    ["the kept bytes are wrong", Buffer.alloc(5000), sendFrom],
    ["too many were kept", Buffer.alloc(2 * content.length), sendFrom],
  ])("starts again where %s", async (_, download, serving) => {
    await leave({ download });
    answer = serving;
    await expectWhole();
  });

  it.each([
    ["seconds", () => "120"],
    ["a date", () => new Date(Date.now() + 120_500).toUTCString()],
  ])("waits as long as Retry-After asks, in %s", async (_, after) => {
    answer = (response, start) =>
      requests.length === 1 ? response.writeHead(429, { "Retry-After": after() }).end() : sendFrom(response, start);
    await expectWhole();
    expect(Math.max(...clock.pauses)).toBeGreaterThan(100_000);
  });

  it.each<[string, typeof answer, RegExp, number]>([
    ["errors", (response) => response.writeHead(503).end(), /status 503/, 6],
    ["a refusal", (response) => response.writeHead(404).end(), /status 404/, 1],
    ["a long wait", (response) => response.writeHead(429, { "Retry-After": "3600" }).end(), /60 minutes/, 1],
    ["no answer", (response) => response.destroy(), /closed/, 2],
    ["other bytes", (response) => response.end(Buffer.alloc(content.length)), /wrong SHA-256/, 1],
    ["too much", (response) => response.end(Buffer.alloc(2 * content.length)), /larger file/, 1],
  ])("gives up, and keeps no bytes, when the server sends %s", async (_, faulty, cause, tries) => {
    answer = faulty;
    const attempt = ensureEncoder({}, pinned);
    await expect(attempt).rejects.toThrow(cause);
    await expect(attempt).rejects.toThrow(/--encoder/);
    expect(requests).toHaveLength(tries);
    for (const name of await kept()) expect(await readFile(join(cache, "abc-half", name))).toHaveLength(0);
  });

  it("stops when cancelled, and the next run goes on from there", async () => {
    answer = (response) => response.write(content.subarray(0, 999));
    const controller = new AbortController();
    const attempt = ensureEncoder({ signal: controller.signal, onProgress: () => controller.abort() }, pinned);
    await expect(attempt).rejects.toMatchObject({ name: "AbortError" });
    answer = sendFrom;
    await expectWhole();
    expect(ranges).toEqual([undefined, "bytes=999-"]);
  });

  it("uses a named folder in place of the download, and never changes it", async () => {
    const path = join(cache, "model.safetensors");
    await expect(ensureEncoder({ folder: cache }, pinned)).rejects.toThrow(/no readable file/);
    await writeFile(path, "other");
    await expect(ensureEncoder({ folder: cache }, pinned)).rejects.toThrow(/damaged/);
    expect(await readFile(path, "utf8")).toBe("other");
    await writeFile(path, content);
    vi.stubEnv("DEPTH_INSPECTOR_ENCODER", cache);
    expect(half.equals(await readFile(await ensureEncoder({}, pinned)))).toBe(true);
    expect(content.equals(await readFile(path))).toBe(true);
    expect(requests).toEqual([]);
  });

  it.each([
    ["the original", content],
    ["a copy of another machine's cache", half],
  ])("needs no cache when the folder holds %s", async (_, file) => {
    const path = join(cache, "model.safetensors");
    await writeFile(path, file);
    vi.stubEnv("DEPTH_INSPECTOR_CACHE", join(path, "under-a-file"));
    expect(await ensureEncoder({ folder: cache }, pinned)).toBe(path);
    await expect(ensureEncoder({}, pinned)).rejects.toThrow(/cannot be written.*DEPTH_INSPECTOR_CACHE/);
  });
});
