// A file as the browser or the page's server offers it, and the way to read it.
import { InputError } from "../../core/input-error.ts";
import { fileName } from "../../dataset/pairing/paths.ts";
import type { Source } from "../../formats/source.ts";
import { JOINT_READ } from "../../pipeline/joint-reads.ts";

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
        const joint = end - start === size && size <= JOINT_READ.bytesEach ? await readWithOthers(page) : undefined;
        if (joint) return joint;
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

const waiting: { readonly page: PageFile; give(bytes: Uint8Array | undefined): void }[] = [];
let isReading = false;

/** Joins the reads that are asked for while one is under way. Undefined where that failed, so each file finds its own fault. */
function readWithOthers(page: PageFile): Promise<Uint8Array | undefined> {
  return new Promise((give) => {
    waiting.push({ page, give });
    if (!isReading) void readWaiting();
  });
}

async function readWaiting(): Promise<void> {
  isReading = true;
  while (waiting.length > 0) {
    const batch = waiting.splice(0, JOINT_READ.files);
    const pages = batch.map(({ page }) => page);
    const joined = await readJoined(pages).catch(() => undefined);
    const isWhole = joined?.byteLength === pages.reduce((sum, page) => sum + sizeOf(page), 0);
    let start = 0;
    for (const { page, give } of batch) {
      give(isWhole ? new Uint8Array(joined, start, sizeOf(page)) : undefined);
      start += sizeOf(page);
    }
  }
  isReading = false;
}

/** The server numbers its files, and takes several numbers with commas between. */
async function readJoined(pages: readonly PageFile[]): Promise<ArrayBuffer | undefined> {
  const files = pages.flatMap((page) => ("file" in page ? page.file : []));
  if (files.length > 0) return (files.length === 1 ? files[0] : new Blob(files)).arrayBuffer();
  const [first, ...others] = pages.flatMap((page) => ("url" in page ? page.url : []));
  const response = await fetch([first, ...others.map(fileName)].join());
  return response.ok ? response.arrayBuffer() : undefined;
}
