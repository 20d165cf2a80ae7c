import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hashFolders, keepIn } from "./kept.ts";

function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "kept-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("a later run gets what was kept under the same key, and a failure keeps nothing", async () => {
  const folder = emptyFolder();
  await expect(keepIn(folder)("a", () => Promise.reject(new Error("stopped")))).rejects.toThrow("stopped");
  expect(await keepIn(folder)("a", async () => 1)).toBe(1);
  expect(await keepIn(folder)("a", async () => 2)).toBe(1);
  expect(await keepIn(folder)("b", async () => 3)).toBe(3);
});

test("a folder's hash follows its contents, but not its tests", () => {
  const folder = emptyFolder();
  const hashWith = (file: string, text: string) => {
    writeFileSync(join(folder, file), text);
    return hashFolders([folder]);
  };
  const first = hashWith("rule.ts", "1");
  expect(hashWith("rule.test.ts", "1")).toBe(first);
  expect(hashWith("rule.ts", "2")).not.toBe(first);
});
