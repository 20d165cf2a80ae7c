// The calls are synchronous: a set is thousands of small files, and the thread pool would double their cost.
import { type BigIntStats, closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { constants } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../core/input-error.ts";
import { holdsCameras } from "../dataset/cameras/camera-files.ts";
import { isMaskOf } from "../dataset/pairing/found-files.ts";
import type { Source } from "../formats/source.ts";

/** Ten files for each frame of the largest set. */
const MAX_FILES = 500_000;
const MAX_READ = 2 ** 30;

/** A path as it was typed, and the files that it stands for. */
export interface DiskInput {
  readonly root: string;
  readonly files: readonly Source[];
}

/** The system's own words for a failed call. */
export function systemCause(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  // Node has no words for the limit that a cluster sets on each user.
  if (-errno === constants.errno.EDQUOT) return "the disk quota is used up";
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

function diskError(path: string, error: unknown): InputError {
  return new InputError(`${path}: ${systemCause(error)}.`);
}

/** Equal for two paths to one file or folder, through any link. Undefined where there is none. */
export function identityOf(path: string): string | undefined {
  try {
    return identity(stat(path));
  } catch {
    return undefined;
  }
}

/** Changes whenever the file is written or replaced, even by a tool that keeps its date. Undefined where there is none. */
export function stampOf(path: string): string | undefined {
  const found = statOrBroken(path);
  return found && `${identity(found)} ${found.size} ${found.mtimeNs} ${found.ctimeNs}`;
}

const identity = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;

function stat(path: string): BigIntStats {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    throw diskError(path, error);
  }
}

class DiskSource implements Source {
  readonly isOnDisk = true;
  readonly givesCopies = true;

  constructor(
    readonly path: string,
    readonly size: number,
  ) {}

  async read(start: number, end: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(Math.min(end, this.size) - start, 0));
    return bytes.subarray(0, this.readInto(start, bytes));
  }

  readInto(start: number, bytes: Uint8Array): number {
    let [filled, file] = [0, -1];
    try {
      file = openSync(this.path, "r");
      for (let read = 1; read > 0 && filled < bytes.length; filled += read) {
        read = readSync(file, bytes, filled, Math.min(bytes.length - filled, MAX_READ), start + filled);
      }
    } catch (error) {
      throw diskError(this.path, error);
    } finally {
      if (file >= 0) closeSync(file);
    }
    return filled;
  }
}

const withSlashes = (path: string) => path.replaceAll(sep, "/");

export async function diskSource(path: string): Promise<Source> {
  const stats = stat(path);
  if (!stats.isFile()) throw new InputError(`${path}: this is ${stats.isDirectory() ? "a folder, " : ""}not a file.`);
  return new DiskSource(withSlashes(path), Number(stats.size));
}

/** A file, or every file under a folder, through symbolic links. Hidden folders and `except` are not entered. */
export async function diskInput(path: string, except?: string): Promise<DiskInput> {
  const root = withSlashes(path).replace(/(?<=.)\/+$/, "");
  const stats = stat(root);
  if (!stats.isDirectory()) return { root, files: [await diskSource(root)] };
  const files: Source[] = [];
  const walk = (folder: string, above: readonly (string | undefined)[]) => {
    for (const name of listFolder(folder)) {
      const child = `${folder}/${name}`;
      const found = statOrBroken(child);
      if (!found || found.isFile()) files.push(sourceOf(child, found));
      else if (found.isDirectory() && !name.startsWith(".") && !above.includes(identity(found))) {
        walk(child, [...above, identity(found)]);
      }
      if (files.length > MAX_FILES) throw new InputError(`${root}: it holds more than ${MAX_FILES} files.`);
    }
  };
  walk(root, [identity(stats), except && identityOf(except)]);
  return { root, files };
}

/** A broken link stays among the files, so that its frame is reported and not left out in silence. */
function sourceOf(path: string, found: BigIntStats | undefined): Source {
  return new DiskSource(path, Number(found?.size ?? 1));
}

/** One of `diskInput`'s files again, from its path. */
export function listedFile(path: string): Source {
  return sourceOf(path, statOrBroken(path));
}

/** The text files next to a path, where timestamps and a camera's metadata are kept. */
export function textFilesBeside(root: string): Source[] {
  return filesIn(dirname(root), (name) => /\.(txt|csv)$/i.test(name) || isMaskOf(name, basename(root)));
}

/** The rest of a COLMAP model, or the lens for some poses. ScanNet keeps that in a folder beside theirs. */
export function cameraFilesBeside(root: string): Source[] {
  return [dirname(root), join(dirname(root), "intrinsic")].flatMap((folder) => filesIn(folder, holdsCameras));
}

function filesIn(folder: string, isWanted: (name: string) => boolean): Source[] {
  try {
    return listFolder(folder).flatMap((name) => {
      const path = withSlashes(join(folder, name));
      const found = isWanted(name) ? statOrBroken(path) : undefined;
      return found?.isFile() ? [new DiskSource(path, Number(found.size))] : [];
    });
  } catch {
    // On a shared machine, a folder is often readable while its parent is not.
    return [];
  }
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    throw diskError(folder, error);
  }
}

function statOrBroken(path: string): BigIntStats | undefined {
  try {
    return stat(path);
  } catch {
    return undefined;
  }
}
