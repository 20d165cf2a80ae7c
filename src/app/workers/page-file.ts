// A file as the browser or the page's server offers it, and the way to read it.
import { InputError } from "../../core/input-error.ts";
import { fileName } from "../../dataset/pairing/paths.ts";
import type { Source } from "../../formats/source.ts";
import { JOINT_READ } from "../../pipeline/joint-reads.ts";
import { readBodyInto } from "../../pipeline/response-body.ts";

/** A file that the user opened, or one that the page's own server offers. Unlike a source, it can cross to a worker. */
export type PageFile =
  | { readonly path: string; readonly file: File }
  | { readonly path: string; readonly size: number; readonly url: string };

const sizeOf = (page: PageFile) => ("file" in page ? page.file.size : page.size);

export function sourceOf(page: PageFile): Source {
  const { path } = page;
  const size = sizeOf(page);
  return {
    path,
    size,
    async read(start, wantedEnd) {
      const end = Math.min(wantedEnd, size);
      if (start >= end) return new Uint8Array();
      try {
        const joint = await early.get(page);
        if (joint) return joint.subarray(start, end);
        const part = "file" in page ? page.file.slice(start, end) : await fetchRange(page.url, start, end);
        return new Uint8Array(await part.arrayBuffer());
      } catch {
        throw new InputError(`${path}: The file can no longer be read. If it has changed or moved, open it again.`);
      }
    },
  };
}

async function fetchRange(url: string, start: number, end: number): Promise<Blob> {
  const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` } });
  if (!response.ok) throw new Error(response.statusText);
  const body = await response.blob();
  // A host may ignore the range and send the whole file.
  return response.status === 206 ? body : body.slice(start, end);
}

/** Undefined where the joint read failed, so that each file finds its own fault. */
const early = new WeakMap<PageFile, Promise<Uint8Array | undefined>>();

/** Starts to read those that are small, many in one request. Gives the way to let them go. */
export function readTogether(wanted: readonly PageFile[]): () => void {
  const small = [...new Set(wanted)].filter((page) => sizeOf(page) <= JOINT_READ.bytesEach);
  for (let first = 0; first < small.length; first += JOINT_READ.files) {
    const pages = small.slice(first, first + JOINT_READ.files);
    const joined = readJoined(pages).catch(() => undefined);
    let total = 0;
    for (const page of pages) {
      const start = total;
      total += sizeOf(page);
      const part = (all?: ArrayBuffer) =>
        all?.byteLength === total ? new Uint8Array(all, start, sizeOf(page)) : undefined;
      early.set(page, joined.then(part));
    }
  }
  return () => {
    for (const page of small) early.delete(page);
  };
}

/** The server numbers its files, and takes several numbers with commas between. */
async function readJoined(pages: readonly PageFile[]): Promise<ArrayBuffer | undefined> {
  const files = pages.flatMap((page) => ("file" in page ? page.file : []));
  if (files.length > 0) return (files.length === 1 ? files[0] : new Blob(files)).arrayBuffer();
  const [first, ...others] = pages.flatMap((page) => ("url" in page ? page.url : []));
  const response = await fetch([first, ...others.map(fileName)].join());
  if (!response.ok) return undefined;
  const joined = new Uint8Array(pages.reduce((sum, page) => sum + sizeOf(page), 0));
  return (await readBodyInto(response, joined)) ? joined.buffer : undefined;
}
