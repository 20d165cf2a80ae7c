import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diskInput } from "./disk.ts";
import { servedFiles } from "./served-files.ts";
import { tempFolder } from "./testing/temp-folder.ts";

async function offered(links: Record<string, string>, root: string) {
  const names = ["set/a.npy", "set/.env", ".keys/key", "other/b.npy", ".cache/set/a.npy", ".cache/blobs/b"];
  const folder = tempFolder(Object.fromEntries([...names, ".git/annex/objects/b"].map((name) => [name, "x"])));
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
  const { files, withheld } = servedFiles([await diskInput(join(folder, root))]);
  return { files: files.map(({ path }) => path), withheld: withheld.length };
}

test.each<[string, Record<string, string>]>([
  ["a hidden file", { "set/b.npy": ".env" }],
  ["a file in a hidden folder", { "set/b.npy": "../.keys/key" }],
  ["a hidden folder", { "set/more": "../.keys" }],
  ["a link to a hidden file", { "other/step": "../set/.env", "set/b.npy": "../other/step" }],
])("a link to %s is withheld", async (_, links) => {
  expect(await offered(links, "set")).toEqual({ files: ["set/a.npy"], withheld: 1 });
});

test("a hidden file is served by its own name, and not by a link's", async () => {
  expect(await offered({}, "set/.env")).toEqual({ files: [".env"], withheld: 0 });
  expect(await offered({ "set/b.npy": ".env" }, "set/b.npy")).toEqual({ files: [], withheld: 1 });
});

test.each<[string, Record<string, string>, string]>([
  ["to another folder", { "set/b.npy": "../other/b.npy" }, "set"],
  ["that is broken", { "set/b.npy": "nowhere" }, "set"],
  ["of git-annex", { "set/b.npy": "../.git/annex/objects/b" }, "set"],
  ["within the hub's cache", { ".cache/set/b.npy": "../blobs/b" }, ".cache/set"],
  [
    "in a cache that is reached by a link",
    { ".cache/set/b.npy": "../blobs/b", "other/set": "../.cache/set" },
    "other/set",
  ],
])("a link %s is served", async (_, links, root) => {
  expect(await offered(links, root)).toEqual({ files: ["set/a.npy", "set/b.npy"], withheld: 0 });
});
