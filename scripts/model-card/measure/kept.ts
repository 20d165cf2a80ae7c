// Finished measurements stay on disk, so that a run resumes and a new rival costs only its own rows.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

/** Gives the result that was kept under the key, which names all that it depends on, or else computes and keeps it. */
export type Keep = <Result>(key: unknown, compute: () => Promise<Result>) => Promise<Result>;

export function keepIn(folder: string): Keep {
  mkdirSync(folder, { recursive: true });
  return async (key, compute) => {
    const path = join(folder, `${createHash("sha256").update(JSON.stringify(key)).digest("hex")}.json`);
    if (!existsSync(path)) {
      const partial = `${path}.${process.pid}`;
      writeFileSync(partial, JSON.stringify(await compute()));
      renameSync(partial, path);
    }
    return JSON.parse(readFileSync(path, "utf8"));
  };
}

/** Of the names and contents of all files under the folders, but tests. */
export function hashFolders(folders: readonly string[]): string {
  const hash = createHash("sha256");
  for (const folder of folders) {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && !entry.name.includes(".test."))
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
    for (const file of files.sort()) hash.update(file).update(readFileSync(join(folder, file)));
  }
  return hash.digest("hex").slice(0, 16);
}
