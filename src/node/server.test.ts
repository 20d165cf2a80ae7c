import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { diskInput } from "./disk.ts";
import { sha256 } from "./hashes.ts";
import { servedFiles } from "./served-files.ts";
import { startServer } from "./server.ts";
import { tempFolder } from "./testing/temp-folder.ts";

async function serve(paths: string[], hasEncoder = true) {
  const folder = tempFolder({
    "page/index.html": "the page",
    "model/manifest.json": "{}",
    "model/notes.txt": "private",
    ".cache/model.safetensors": "encoder",
    "a/pred/é 100%#.npy": "0123456789",
    "a/pred/.env": "private",
    "b/pred/x.html": "<p>",
    "private.txt": "private",
  });
  const site = {
    page: join(folder, "page"),
    weights: join(folder, "model"),
    encoder: async () => (hasEncoder ? join(folder, ".cache/model.safetensors") : undefined),
    files: servedFiles(await Promise.all(paths.map((path) => diskInput(join(folder, path))))).files,
  };
  const { server, url } = await startServer(site, 0);
  onTestFinished(() => void server.close().closeAllConnections());
  // Unlike fetch, this sends a path and a Host header just as they are written.
  const statusOf = (path: string, headers = {}) =>
    new Promise<IncomingMessage>((resolve) => get(url, { path, headers }, resolve)).then(
      (response) => response.resume().statusCode,
    );
  return {
    folder,
    server,
    url,
    statusOf,
    listing: async () => (await (await fetch(`${url}files/index.json`)).json()).files,
  };
}

test("it serves the page, the weights and the encoder on 127.0.0.1, isolated from other origins", async () => {
  const { server, url } = await serve([]);
  expect(server.address()).toMatchObject({ address: "127.0.0.1" });
  const routes = ["?backend=wasm", "weights/manifest.json", "encoder/parts.json"];
  const responses = await Promise.all(routes.map((route) => fetch(url + route)));
  expect(await Promise.all(responses.map((response) => response.text()))).toEqual([
    "the page",
    "{}",
    expect.stringContaining(sha256("encoder")),
  ]);
  expect(await (await fetch(`${url}encoder/${sha256("encoder")}.bin`)).text()).toBe("encoder");
  expect(Object.fromEntries(responses[0].headers)).toMatchObject({
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
    "content-security-policy": expect.stringContaining("default-src 'none'"),
  });
});

test("weights that are trained meanwhile are listed at the next visit", async () => {
  const { folder, url } = await serve([]);
  for (const weights of ["first", "retrained"]) {
    writeFileSync(join(folder, "model/dedn.safetensors"), weights);
    expect(await (await fetch(`${url}weights/parts.json`)).text()).toContain(sha256(weights));
  }
});

test("without the encoder it still serves the page", async () => {
  const { statusOf } = await serve([], false);
  expect([await statusOf("/encoder/parts.json"), await statusOf("/")]).toEqual([404, 200]);
});

test("the given files are listed as if dropped, and read in ranges", async () => {
  const { url, listing } = await serve(["a/pred"]);
  const files = await listing();
  expect(files).toEqual([{ path: "pred/é 100%#.npy", size: 10, url: expect.any(String) }]);
  const response = await fetch(url + files[0].url, { headers: { Range: "bytes=2-4" } });
  expect([response.status, await response.text()]).toEqual([206, "234"]);
});

test("folders of one name are told apart, and a user's HTML is not served as a page", async () => {
  const { url, listing } = await serve(["a/pred", "b/pred"]);
  const files = await listing();
  expect(files.map(({ path }: { path: string }) => path)).toEqual(["a/pred/é 100%#.npy", "b/pred/x.html"]);
  expect((await fetch(url + files[1].url)).headers.get("content-type")).toBe("application/octet-stream");
});

test("it serves nothing else", async () => {
  const { statusOf, url } = await serve(["a/pred"]);
  const paths = ["/../private.txt", "/%2e%2e/private.txt", "/weights/notes.txt", "/weights/../private.txt", "/files/1"];
  for (const path of paths) expect([403, 404]).toContain(await statusOf(path));
  expect((await fetch(url, { method: "POST" })).status).toBe(405);
});

test("a file that has since become a link to a hidden one is not served", async () => {
  const { folder, statusOf } = await serve(["b/pred"]);
  expect(await statusOf("/files/0")).toBe(200);
  rmSync(join(folder, "b/pred/x.html"));
  symlinkSync(join(folder, "a/pred/.env"), join(folder, "b/pred/x.html"));
  expect(await statusOf("/files/0")).toBe(404);
});

test("it answers to its own name only", async () => {
  const { statusOf } = await serve(["a/pred"]);
  const hosts = ["localhost:9000", "site.example", "127.0.0.1.site.example"];
  expect(await Promise.all(hosts.map((host) => statusOf("/files/index.json", { host })))).toEqual([200, 403, 403]);
});

test("it joins small files in one answer, but none that has changed or is not offered", async () => {
  const { folder, url, statusOf, listing } = await serve(["private.txt", "model/manifest.json"]);
  expect(await listing()).toHaveLength(2);
  expect(await (await fetch(`${url}files/1,0,1`)).text()).toBe("{}private{}");
  expect(await statusOf("/files/0,2")).toBe(404);
  writeFileSync(join(folder, "private.txt"), "private, and longer");
  expect(await statusOf("/files/0,1")).toBe(404);
});
