// Calls into the HDF5 library so that no failure leaves anything behind in it. One instance serves every file.
import type h5wasm from "h5wasm";
import { isInputError } from "../core/input-error.ts";
import { ascii } from "./bytes.ts";

type Library = Awaited<typeof h5wasm.ready>;

const PAGE_BYTES = 2 ** 16;
const STANDARD_ERROR = 2;

/**
 * Runs synchronous `work`, and throws `failure` if HDF5 reports an error. Its reports are taken from its standard error,
 * since the handler that h5wasm offers throws past the code that closes the data set, which then holds megabytes for good.
 */
export function callLibrary<T>(library: Library, work: () => T, failure: (cause: string) => Error): T {
  const { streams } = library.FS as unknown as { streams: { stream_ops: object }[] };
  const stream = streams[STANDARD_ERROR];
  const { stream_ops } = stream;
  let report = "";
  const write = (_stream: unknown, heap: Int8Array, offset: number, length: number) => {
    report += ascii(new Uint8Array(heap.buffer, offset, length));
    return length;
  };
  stream.stream_ops = { ...stream_ops, write };
  const outcome = restoringStack(library, work);
  stream.stream_ops = stream_ops;
  if ("error" in outcome && isInputError(outcome.error)) throw outcome.error;
  if ("value" in outcome && report === "") return outcome.value;
  // Each report is a whole stack of C functions, with the cause last.
  const [first] = report.split(/\n(?=HDF5-DIAG)/);
  throw failure(/minor: (.*)\s*$/.exec(first)?.[1] ?? "it is not valid HDF5");
}

/** An exception leaves the C stack as deep as it was. Only `ccall` can reset it, and does so where it has passed a string. */
function restoringStack<T>(library: Library, work: () => T): { value: T } | { error: unknown } {
  let outcome!: { value: T } | { error: unknown };
  function _work() {
    try {
      outcome = { value: work() };
    } catch (error) {
      outcome = { error };
    }
  }
  Object.assign(library, { _work }).ccall("work", null, ["string"], [""]);
  return outcome;
}

/** What refused work has added to the heap, which never shrinks. Without this, each such file could add as much again. */
let wastedBytes = 0;

/**
 * Runs synchronous `work`, while the heap may grow by no more than `bytes`. Emscripten takes the refusal for a full
 * heap, so its `malloc` fails. It hides its memory object, which leaves only the prototype to refuse through.
 */
export function fitsInMemory(library: Library, bytes: number, work: () => unknown): boolean {
  const before = library.HEAPU8.length;
  const { prototype } = WebAssembly.Memory;
  const { grow } = prototype;
  let wasRefused = false;
  prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    wasRefused = this.buffer.byteLength + pages * PAGE_BYTES > before - wastedBytes + bytes;
    if (wasRefused) throw new RangeError("The memory is at its limit.");
    return grow.call(this, pages);
  };
  try {
    work();
  } finally {
    prototype.grow = grow;
  }
  if (wasRefused) wastedBytes += library.HEAPU8.length - before;
  return !wasRefused;
}
