import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { TINY_MODEL } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

test("a site holds the page, the weights and the encoder, and spares a page of the user's own", async () => {
  const at = tempFolder({ "page/index.html": "ours", "page/assets/a.js": "", "theirs/index.html": "theirs" });
  vi.stubEnv("DEPTH_INSPECTOR_PAGE", `${at}/page`);
  const site = async (folder: string) => (await runCli(["site", `${at}/${folder}`, "--model", TINY_MODEL])).status;
  expect([await site("site"), await site("site"), await site("theirs")]).toEqual([0, 0, 2]);
  expect(readdirSync(`${at}/site`, { recursive: true })).toEqual(
    expect.arrayContaining(["index.html", "assets/a.js", "weights/manifest.json", "weights/dedn.safetensors"]),
  );
  expect(readFileSync(`${at}/site/encoder/model.safetensors`)).toEqual(readFileSync(`${TINY_MODEL}/model.safetensors`));
  expect(readdirSync(`${at}/theirs`)).toEqual(["index.html"]);
});
