// WebGPU in Node, through Dawn: the optional `webgpu` package.
import { type ExecFileException, execFile } from "node:child_process";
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
  acceptAdapter(await probeAdapter(), allowSoftware);
  const { create, globals } = await import("webgpu");
  Object.assign(globalThis, globals, globalThis.navigator ? {} : { navigator: {} });
  Object.assign(globalThis.navigator, { gpu: create([]) });
}

/** In a process of its own: where there is no driver Dawn writes straight to standard error, and a bad one can crash. */
async function probeAdapter(): Promise<AdapterInfo> {
  const options = { cwd: PACKAGE_ROOT, timeout: PROBE_TIMEOUT_MS };
  const args = ["--input-type=module", "--eval", PROBE];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options).catch((error) => {
    throw new Error(whyItFailed(error));
  });
  const info = JSON.parse(stdout.slice(stdout.lastIndexOf("\n")));
  if (info) return info;
  const lacksLoader = stderr.includes("Couldn't load Vulkan");
  throw new Error(lacksLoader ? "Vulkan's loader, libvulkan.so.1, is not installed" : NO_ADAPTER);
}

function whyItFailed({ killed, signal, stderr = "", message }: ExecFileException & { stderr?: string }): string {
  if (killed) return `the GPU's driver did not answer in ${PROBE_TIMEOUT_MS / 1000} s`;
  if (signal) return `the GPU's driver crashed (${signal})`;
  if (stderr.includes("ERR_MODULE_NOT_FOUND")) return "the optional package webgpu is not installed";
  if (/GLIBC(XX)?_[\d.]+' not found/.test(stderr)) {
    return "Dawn needs glibc 2.34 and the libstdc++ of GCC 12, and this system is older. A newer container would run it";
  }
  return `Dawn does not run on this machine (${/^\w*Error.*?: (.*)/m.exec(stderr)?.[1] ?? message.split("\n")[0]})`;
}
