// Writes a file so that it is whole or absent, and tells beforehand whether it can be written.
import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/input-error.ts";
import type { Content } from "../formats/bytes.ts";
import { systemCause } from "./disk.ts";
import { remove, removingAfter } from "./leftovers.ts";

/** Unlike an `InputError` it ends a run, since the next frame's files would fail too. */
export class WriteError extends Error {
  override readonly name = "WriteError";
}

/** Only this file's name is at fault, so the other frames can still be written. */
export class NameRefused extends InputError {}

function failure(path: string, error: unknown): Error {
  const { code = "" } = error as NodeJS.ErrnoException;
  const Failure = ["ENAMETOOLONG", "EILSEQ"].includes(code) ? NameRefused : WriteError;
  // So says a folder that exists but takes no files, such as /proc.
  const cause = code === "ENOENT" ? "no file can be made there" : systemCause(error);
  return new Failure(`${path}: it cannot be written: ${cause}.`);
}

const PARTIAL = /^\.depth-inspector-[-0-9a-f]{36}\.partial$/;
const partialIn = (folder: string) => join(folder, `.depth-inspector-${randomUUID()}.partial`);

/** Lends a path beside the file, at which nothing is left afterwards. */
export function withPartial<T>(path: string, work: (partial: string) => Promise<T>): Promise<T> {
  const partial = partialIn(dirname(path));
  return removingAfter(partial, () => work(partial));
}

export async function writeWhole(path: string, content: Content): Promise<void> {
  const attempt = async (partial: string) => {
    await writeFile(partial, content, { flag: "wx", flush: true });
    // A run that starts meanwhile takes the partial file for a killed run's, and removes it.
    return rename(partial, path).then(
      () => true,
      (error) => (existsSync(partial) ? Promise.reject(error) : false),
    );
  };
  try {
    makeFolder(dirname(path));
    for (let isWritten = false; !isWritten; ) isWritten = await withPartial(path, attempt);
  } catch (error) {
    throw failure(path, error);
  }
}

/** Node's own recursive `mkdir` never returns where a folder exists but takes no new ones. */
export function makeFolder(path: string): void {
  for (const folder of missingParts(path).missing) {
    try {
      mkdirSync(folder);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** The nearest folder of the path that exists, and then each longer part of the path. */
function missingParts(path: string): { existing: string; missing: string[] } {
  const missing: string[] = [];
  let existing = path;
  for (; !existsSync(existing) && dirname(existing) !== existing; existing = dirname(existing)) {
    missing.unshift(existing);
  }
  return { existing, missing };
}

/** Tries out where files are to go, once for each folder, and clears away what a killed run left there. */
export class Trials {
  readonly #tried = new Set<string>();

  /** Throws what `writeWhole` would, as far as that can be known. It makes no folder. */
  check(path: string): void {
    if (!basename(path) || /[\\/]$/.test(path)) throw new WriteError(`"${path}" is not the name of a file.`);
    const { existing, missing } = missingParts(dirname(path));
    try {
      if (!this.#tried.has(existing)) tryFolder(existing);
      this.#tried.add(existing);
      // The file system judges a name only in a folder that exists.
      for (const part of [...missing, path]) lstatSync(join(existing, basename(part)), { throwIfNoEntry: false });
      lstatSync(path, { throwIfNoEntry: false });
      // A link that leads nowhere stands in the way of a folder.
      if (missing.length > 0 && lstatSync(missing[0], { throwIfNoEntry: false })) tryFolder(missing[0]);
    } catch (error) {
      throw failure(path, error);
    }
  }
}

/** Only a real write tells: `access` lets the superuser write anywhere, and knows nothing of a full disk. */
function tryFolder(folder: string): void {
  for (const name of namesIn(folder)) if (PARTIAL.test(name)) remove(join(folder, name));
  const partial = partialIn(folder);
  try {
    writeFileSync(partial, "\n", { flag: "wx" });
  } finally {
    remove(partial);
  }
}

/** A folder may take files and yet not list them. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
