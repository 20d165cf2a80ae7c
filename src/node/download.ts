// Downloads a file of a known size and hash over a network that fails now and then. The hub's own JavaScript client
// neither resumes nor retries.
import { closeSync, constants, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { sha256 } from "./hashes.ts";
import { remove } from "./leftovers.ts";

export interface Wanted {
  readonly url: string;
  readonly bytes: number;
  readonly sha256: string;
}

export interface DownloadOptions {
  /** In bytes, and only during a download. */
  readonly onProgress?: (loaded: number, total: number) => void;
  /** Hears why there is a wait, and which backend runs. */
  readonly onNote?: (sentence: string) => void;
  readonly signal?: AbortSignal;
}

/** Its message is the cause alone. */
export class DownloadFailure extends Error {
  constructor(
    cause: string,
    /** How many tries in a row may end so. */
    readonly tries = 1,
    readonly waitMs = 0,
  ) {
    super(cause);
  }
}

const TRIES = 6;
/** A machine that is offline should hear so at once. */
const TRIES_UNANSWERED = 2;
const FIRST_WAIT_MS = 500;
const SILENCE_MS = 30_000;
/** The hub counts requests in windows of five minutes. */
export const LONGEST_WAIT_MS = 300_000;

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** What has arrived stays at `path` after a failure or a kill, and the next call goes on from there. */
export async function download(wanted: Wanted, path: string, options: DownloadOptions): Promise<Buffer> {
  const wasBegun = sizeOf(path) > 0;
  await fetchPatiently(wanted, path, options);
  const file = readFileSync(path);
  if (sha256(file) === wanted.sha256) return file;
  remove(path);
  if (wasBegun) return download(wanted, path, options);
  throw new DownloadFailure("what arrived has the wrong SHA-256");
}

async function fetchPatiently(wanted: Wanted, path: string, options: DownloadOptions): Promise<void> {
  const { signal, onNote } = options;
  let wasAnswered = false;
  for (let failures = 0; sizeOf(path) < wanted.bytes; ) {
    const before = sizeOf(path);
    try {
      await fetchRest(wanted, path, options, () => {
        wasAnswered = true;
      });
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof DownloadFailure)) throw error;
      failures = sizeOf(path) > before ? 1 : failures + 1;
      if (failures >= Math.min(error.tries, wasAnswered ? TRIES : TRIES_UNANSWERED)) throw error;
      const waitMs = Math.max(error.waitMs, FIRST_WAIT_MS * 2 ** (failures - 1));
      if (wasAnswered) onNote?.(`The download stopped: ${error.message}. It goes on in ${Math.ceil(waitMs / 1000)} s.`);
      await pause(waitMs, undefined, { signal });
    }
  }
}

async function fetchRest({ url, bytes }: Wanted, path: string, options: DownloadOptions, onAnswer: () => void) {
  const ended = new AbortController();
  const silence = setTimeout(() => ended.abort(new Error("the server fell silent")), SILENCE_MS);
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const kept = sizeOf(path);
  // Each byte goes to its own place, so two processes that write at once do no harm.
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    const response = await fetch(url, { signal, headers: kept > 0 ? { Range: `bytes=${kept}-` } : {} });
    onAnswer();
    if (!response.ok || !response.body) throw refusal(response);
    // A mirror may ignore the range, and send it all.
    let at = Number(/^bytes (\d+)-/.exec(response.headers.get("content-range") ?? "")?.[1] ?? 0);
    for await (const chunk of response.body) {
      if (at + chunk.length > bytes) {
        remove(path);
        throw new DownloadFailure("the server sent a larger file than the pinned one");
      }
      for (const start = at; at < start + chunk.length; )
        at += writeSync(file, chunk.subarray(at - start), 0, undefined, at);
      silence.refresh();
      options.onProgress?.(at, bytes);
    }
    if (at < bytes) throw new DownloadFailure("the server sent only a part of it", TRIES);
  } catch (error) {
    const { message, cause, syscall } = error as NodeJS.ErrnoException;
    if (error instanceof DownloadFailure || syscall === "write") throw error;
    throw new DownloadFailure((cause instanceof Error && cause.message) || message, TRIES);
  } finally {
    clearTimeout(silence);
    ended.abort();
    closeSync(file);
  }
}

function refusal({ status, headers }: Response): DownloadFailure {
  const cause = `the server answered with status ${status}`;
  if (status < 500 && status !== 408 && status !== 429) return new DownloadFailure(cause);
  // Either seconds or a date.
  const after = headers.get("retry-after") ?? "0";
  const waitMs = (/^\d+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now()) || 0;
  if (waitMs <= LONGEST_WAIT_MS) return new DownloadFailure(cause, TRIES, waitMs);
  return new DownloadFailure(`${cause}, and asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes`);
}
