import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "./testing/temp-folder.ts";
import { NameRefused, Trials, WriteError, writeWhole } from "./write-whole.ts";

const onLinux = test.runIf(process.platform === "linux");

onLinux.each([
  ["/proc/x/a.csv", "no file can be made there", WriteError],
  ["file/sub/a.csv", "not a directory", WriteError],
  ["broken-link/a.csv", "no file can be made there", WriteError],
  [`new/${"n".repeat(256)}`, "name too long", NameRefused],
  [`new/${"n".repeat(256)}/a.csv`, "name too long", NameRefused],
])("%.20s is refused beforehand and when written, with its path and the cause", async (name, cause, kind) => {
  const folder = tempFolder({ file: "" });
  symlinkSync("nowhere", join(folder, "broken-link"));
  const path = name.startsWith("/") ? name : join(folder, name);
  const refusal = new kind(`${path}: it cannot be written: ${cause}.`);
  expect(() => new Trials().check(path)).toThrow(refusal);
  expect(readdirSync(folder).sort()).toEqual(["broken-link", "file"]);
  await expect(writeWhole(path, "")).rejects.toThrow(refusal);
});

/** Sends the signal to a process that is halfway through a file. */
async function killWhileWriting(folder: string, signal: NodeJS.Signals) {
  const script = `
    import { writeFileSync } from "node:fs";
    import { withPartial } from ${JSON.stringify(new URL("./write-whole.ts", import.meta.url))};
    await withPartial(process.argv[1], (partial) => {
      writeFileSync(partial, "half");
      console.log("writing");
      return new Promise(() => setInterval(() => {}, 1000));
    });`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, join(folder, "a")]);
  await once(child.stdout, "data");
  expect(readdirSync(folder).filter((name) => name.startsWith(".depth"))).toHaveLength(1);
  child.kill(signal);
  expect((await once(child, "exit"))[1]).toBe(signal);
}

onLinux.each(["SIGINT", "SIGTERM"] as const)("%s ends the process, and leaves no partial file", async (signal) => {
  const folder = tempFolder();
  await killWhileWriting(folder, signal);
  expect(readdirSync(folder)).toEqual([]);
});

onLinux("the next run removes what SIGKILL left, and nothing else", async () => {
  const folder = tempFolder({ ".theirs.partial": "" });
  await killWhileWriting(folder, "SIGKILL");
  new Trials().check(join(folder, "a"));
  expect(readdirSync(folder)).toEqual([".theirs.partial"]);
});

test("runs that start meanwhile do not spoil a write", async () => {
  const folder = tempFolder();
  const path = join(folder, "a");
  const writing = writeWhole(path, "whole");
  // This thread stays busy, so the write cannot get past opening its file.
  while (readdirSync(folder).length === 0);
  new Trials().check(path);
  await writing;
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["a"], "whole"]);
});
