import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { TINY_MODEL } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

function setUp() {
  const at = tempFolder({ "page/index.html": "<title>", "page/assets/a.js": "", "theirs/index.html": "theirs" });
  vi.stubEnv("DEPTH_INSPECTOR_PAGE", `${at}/page`);
  const site = async (folder: string) => (await runCli(["site", `${at}/${folder}`, "--model", TINY_MODEL])).status;
  return { at, site };
}

test("a site holds the page, the weights and the encoder, and spares a page of the user's own", async () => {
  const { at, site } = setUp();
  expect([await site("site"), await site("theirs")]).toEqual([0, 2]);
  const read = (path: string) => readFileSync(`${at}/site/${path}`);
  const [part] = JSON.parse(String(read("encoder/parts.json"))).parts;
  expect(read(`encoder/${part.sha256}.bin`)).toEqual(readFileSync(`${TINY_MODEL}/model.safetensors`));
  expect(String(read("_headers"))).toMatch(/^\/\*\n( {2}[\w-]+: .+\n)+$/);
  expect(readdirSync(`${at}/theirs`)).toEqual(["index.html"]);
});

test("writing a site again removes what the earlier one no longer needs, and nothing of the user's", async () => {
  const { at, site } = setUp();
  await site("site");
  writeFileSync(`${at}/site/assets/theirs.js`, "");
  renameSync(`${at}/page/assets/a.js`, `${at}/page/assets/b.js`);
  expect(await site("site")).toBe(0);
  expect(readdirSync(`${at}/site/assets`)).toEqual(["b.js", "theirs.js"]);
});
