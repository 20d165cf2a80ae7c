// Which of the user's files the local server offers, and under what names.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { JOINT_READ } from "../pipeline/joint-reads.ts";
import { type DiskInput, listedFile } from "./disk.ts";

export interface ServedFile {
  readonly path: string;
  readonly size: number;
  readonly onDisk: string;
  /** Whether it is a link to a hidden file just now. Hidden files are no frames, and may be secrets. */
  leadsToHidden(): boolean;
}

/** git-annex and DVC keep a data set's own files there, behind links. */
const DATA_STORES = /(?<=^|\/)(\.git\/annex\/objects|\.dvc\/cache)\//;

/** Each input is named as if it had been dropped on the page, with as many parent folders as tell them all apart. */
export function servedFiles(inputs: readonly DiskInput[]): { files: ServedFile[]; withheld: string[] } {
  const unique = [...new Map(inputs.map((input) => [resolve(input.root), input]))];
  const parts = unique.map(([root]) => root.split(/[\\/]/).filter(Boolean));
  const namesAt = (depth: number) => parts.map((part) => part.slice(-depth).join("/"));
  let depth = 1;
  while (new Set(namesAt(depth)).size < parts.length && parts.some(({ length }) => length > depth)) depth++;
  const names = namesAt(depth);
  const [files, withheld]: [ServedFile[], string[]] = [[], []];
  for (const [i, [root, input]] of unique.entries()) {
    const named = namedPlace(root);
    for (const { path, size } of input.files) {
      const [within, onDisk] = [path.slice(input.root.length), resolve(path)];
      if (within.includes("/.")) continue;
      const leadsToHidden = () => passesHidden(named, realPath(onDisk));
      if (leadsToHidden()) withheld.push(path);
      else files.push({ path: names[i] + within, size, onDisk, leadsToHidden });
    }
  }
  return { files, withheld };
}

/** Some small files, one after the other. Undefined if any is not offered, or is no longer as it was listed. */
export async function joinedFiles(files: readonly (ServedFile | undefined)[]): Promise<Buffer | undefined> {
  if (files.length > JOINT_READ.files) return undefined;
  const parts: Uint8Array[] = [];
  for (const file of files) {
    if (!file || file.size > JOINT_READ.bytesEach || file.leadsToHidden()) return undefined;
    const bytes = await listedFile(file.onDisk)
      .read(0, file.size + 1)
      .catch(() => undefined);
    if (bytes?.length !== file.size) return undefined;
    parts.push(bytes);
  }
  return Buffer.concat(parts);
}

/** Where the user pointed. A link to a file is not followed, since a shell's `*` names those too. */
function namedPlace(root: string): string {
  const real = realPath(root);
  return lstatSync(real).isDirectory() ? real : join(realPath(dirname(root)), basename(root));
}

/** What lies above the named place does not count, so a data set in ~/.cache may link within itself. */
function passesHidden(named: string, real: string): boolean {
  const way = relative(named, real).replaceAll(sep, "/").replace(DATA_STORES, "");
  return way.split("/").some((part) => part.startsWith(".") && part !== "..");
}

/** A broken link stays as it is, so that the page reports its frame. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
