import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diskInput, diskSource } from "./disk.ts";
import { tempFolder } from "./testing/temp-folder.ts";

test("a source reads any range, and stops at the file's end", async () => {
  const source = await diskSource(join(tempFolder({ a: Uint8Array.of(1, 2, 3, 4) }), "a"));
  expect([...(await source.read(1, 3))]).toEqual([2, 3]);
  expect([...(await source.read(3, 2 ** 40))]).toEqual([4]);
  expect([...(await source.read(9, 10))]).toEqual([]);
});

test("a walk follows links, but not round a loop, into a hidden folder or into the outputs", async () => {
  const folder = tempFolder({ "in/a": "", "in/.git/b": "", "in/out/c": "", "other/d": "" });
  symlinkSync(join(folder, "other"), join(folder, "in/linked"));
  symlinkSync(join(folder, "in"), join(folder, "other/back"));
  const { root, files } = await diskInput(`${folder}/in/`, join(folder, "in/out"));
  expect(files.map(({ path }) => path.slice(root.length)).sort()).toEqual(["/a", "/linked/d"]);
});

test("a broken link and a missing path are named", async () => {
  const folder = tempFolder();
  symlinkSync(join(folder, "gone"), join(folder, "a.png"));
  const { files } = await diskInput(folder);
  await expect(files[0].read(0, 8)).rejects.toThrow("a.png: no such file or directory.");
  await expect(diskInput(join(folder, "gone"))).rejects.toThrow("gone: no such file or directory.");
});
