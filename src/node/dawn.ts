// WebGPU in Node, through Dawn: the optional `webgpu` package.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type AdapterInfo, acceptAdapter, NO_ADAPTER } from "../network/webgpu-adapter.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

const PROBE_TIMEOUT_MS = 20_000;
const PROBE = `
const gpu = (await import("webgpu")).create([]);
const { info } = (await gpu.requestAdapter({ powerPreference: "high-performance" })) ?? {};
const fields = ["vendor", "architecture", "description", "isFallbackAdapter"];
process.stdout.write("\\n" + JSON.stringify(info ?? null, fields), () => process.exit());`;

/** Sets `navigator.gpu`, as a browser does, or throws the reason why WebGPU is not to be used. */
export async function installDawn(allowSoftware: boolean): Promise<void> {
  if (globalThis.navigator?.gpu) return;
  const info = await probeAdapter();
  if (!info) throw new Error(NO_ADAPTER);
  acceptAdapter(info, allowSoftware);
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals, globalThis.navigator ? {} : { navigator: {} });
  Object.assign(globalThis.navigator, { gpu: create([]) });
}

/** In a process of its own: where there is no driver Dawn writes straight to standard error, and a bad one can crash. */
async function probeAdapter(): Promise<AdapterInfo | null> {
  const options = { cwd: PACKAGE_ROOT, timeout: PROBE_TIMEOUT_MS };
  try {
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", PROBE], options);
    return JSON.parse(stdout.slice(stdout.lastIndexOf("\n")));
  } catch {
    throw new Error("the optional package webgpu is missing, or does not run on this machine");
  }
}
