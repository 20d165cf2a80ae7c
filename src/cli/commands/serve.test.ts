import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { TINY_MODEL } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

const MAIN = fileURLToPath(new URL("../main.ts", import.meta.url));

test("it prints its URL, serves without the encoder, and takes one that turns up later", async () => {
  const at = tempFolder({
    "page/index.html": "the page",
    "frames/a.npy": "",
    "model/manifest.json": "{}",
    "model/dedn.safetensors": "",
  });
  vi.stubEnv("DEPTH_INSPECTOR_PAGE", `${at}/page`);
  const flags = ["--no-open", "--model", `${at}/model`, "--encoder", `${at}/nowhere`];
  const server = spawn(process.execPath, ["--import", "tsx", MAIN, `${at}/frames`, "--port", "0", ...flags]);
  onTestFinished(() => void server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toBe("the page");
  expect(await (await fetch(`${url}files/index.json`)).json()).toMatchObject({ files: [{ path: "frames/a.npy" }] });

  const encoderStatus = async () => (await fetch(`${url}encoder/parts.json`, { method: "HEAD" })).status;
  expect(await encoderStatus()).toBe(404);
  copyFileSync(`${TINY_MODEL}/model.safetensors`, `${at}/model/model.safetensors`);
  expect(await encoderStatus()).toBe(200);

  const second = await runCli(["--port", new URL(url).port, ...flags]);
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("is in use") });
});

test("a path that is not there is bad input", async () => {
  expect(await runCli([`${tempFolder()}/absent`, "--no-open"])).toMatchObject({ status: 2, stdout: "" });
});
