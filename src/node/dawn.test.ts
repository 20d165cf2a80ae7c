import { afterEach, describe, expect, it, vi } from "vitest";
import { installDawn } from "./dawn.ts";

const probe = vi.hoisted(() => ({ script: undefined as string | undefined }));

// Runs a real child process, with the probe's script or a stand-in for a machine that this one is not.
vi.mock("node:child_process", async (original) => {
  const { execFile } = await original<typeof import("node:child_process")>();
  const run = (file: string, args: string[], options: object, done: (error: unknown, result: unknown) => void) =>
    execFile(file, args.with(-1, probe.script ?? args[2]), options, (error, stdout, stderr) =>
      done(error && Object.assign(error, { stderr }), { stdout, stderr }),
    );
  return { execFile: run };
});

afterEach(() => vi.unstubAllEnvs());

describe("installDawn", () => {
  it.runIf(process.platform === "linux")("finds no adapter where Vulkan has no driver", async () => {
    probe.script = undefined;
    vi.stubEnv("VK_DRIVER_FILES", "/dev/null");
    vi.stubEnv("VK_ICD_FILENAMES", "/dev/null");
    await expect(installDawn(true)).rejects.toThrow(/no adapter|libvulkan/);
  });

  it.each([
    ["a missing package", `await import("./no-such-package.js")`, /optional package webgpu is not installed/],
    ["an old system", `throw new Error("libc.so.6: version \`GLIBC_2.34' not found")`, /needs glibc 2.34/],
    ["another fault", `throw new Error("wrong ELF class")`, /does not run on this machine \(wrong ELF class\)/],
    ["no loader", `console.error("Couldn't load Vulkan"); console.log(); process.stdout.write("null")`, /libvulkan/],
    ["a driver that crashes", `process.kill(process.pid, "SIGKILL")`, /driver crashed \(SIGKILL\)/],
    ["a software adapter", `process.stdout.write('noise\\n{"description": "llvmpipe"}')`, /llvmpipe, is a software/],
  ])("passes over %s", async (_, script, reason) => {
    probe.script = script;
    await expect(installDawn(false)).rejects.toThrow(reason);
    expect(globalThis.navigator?.gpu).toBeUndefined();
  });
});
