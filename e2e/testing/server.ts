// Starts the command line's server for a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";

export const TINY_MODEL = "src/network/dedn/fixtures/tiny";

/** Copies the tiny network, with a trust that takes every map for a strong one, so that one photo gives no direction. */
export async function riskOnlyModel(folder: string): Promise<string> {
  await cp(TINY_MODEL, folder, { recursive: true });
  const manifest = JSON.parse(await readFile(`${folder}/manifest.json`, "utf8"));
  const never = [1e6, 2e6];
  const trust = { ...manifest.trust, weak: never, plainlyWeak: never, dated: never, plainlyDated: never, off: never };
  await writeFile(`${folder}/manifest.json`, JSON.stringify({ ...manifest, trust }));
  return folder;
}

export interface Server {
  readonly url: string;
  stop(): void;
}

/** Runs `depth-inspector ARGS…` on a free port. */
export async function startServer(args: readonly string[]): Promise<Server> {
  const command = ["--import", "tsx", "src/cli/main.ts", "--no-open", "--port", "0", ...args];
  const child = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "pipe"] });
  let messages = "";
  child.stderr.on("data", (text) => {
    messages += text;
  });
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  if (typeof url !== "string") throw new Error(`The server did not start: ${messages}`);
  return { url, stop: () => child.kill() };
}
