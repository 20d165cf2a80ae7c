// Allocates the WASM kernels' memory.
import { roundUp } from "../kernels.ts";
import { HEAP_AT, MOST_PAGES } from "./layout.ts";

const PAGE = 65536;
const CACHE_LINE = 64;

/** 128 MiB, which still holds the shipped network. */
const LEAST_PAGES = 2048;
/** Growing interrupts every thread, and pages cost nothing until they are touched. */
const SPARE_PAGES = 512;

/**
 * Shared memory reserves its maximum at once, and a phone may not have that many addresses. A page that is not isolated
 * may make such memory too. It only cannot hand it to another thread.
 */
function sharedMemory(maximum = MOST_PAGES): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
  } catch (error) {
    if (error instanceof RangeError && maximum > LEAST_PAGES) return sharedMemory(maximum / 2);
    throw error;
  }
}

/** The kernels' memory, which all of their threads share. Addresses are in bytes. */
export class Heap {
  readonly memory = sharedMemory();
  /** In order of address. */
  readonly #blocks: { start: number; end: number }[] = [];
  /** So many of the first blocks have no gap before them. Most are weights, which stay. */
  #packed = 0;

  /** Takes the first gap that fits. It holds whatever was there before. */
  allocate(floats: number): number {
    const bytes = roundUp(Math.max(floats, 1) * 4, CACHE_LINE);
    let index = this.#packed;
    let start = this.#blocks[index - 1]?.end ?? HEAP_AT;
    while (index < this.#blocks.length && this.#blocks[index].start - start < bytes) {
      if (index === this.#packed && this.#blocks[index].start === start) this.#packed++;
      start = this.#blocks[index++].end;
    }
    const lacking = start + bytes - this.memory.buffer.byteLength;
    if (lacking > 0) this.#grow(Math.ceil(lacking / PAGE));
    this.#blocks.splice(index, 0, { start, end: start + bytes });
    return start;
  }

  #grow(pages: number): void {
    const held = this.memory.buffer.byteLength / PAGE;
    this.memory.grow(held + pages + SPARE_PAGES <= LEAST_PAGES ? pages + SPARE_PAGES : pages);
  }

  free(address: number): void {
    const index = this.#blocks.findLastIndex(({ start }) => start === address);
    if (index < 0) throw new Error("This memory is not in use.");
    this.#blocks.splice(index, 1);
    this.#packed = Math.min(this.#packed, index);
  }

  /** Lends blocks of these lengths for one call. */
  borrow<T>(lengths: readonly number[], use: (blocks: Float32Array[]) => T): T {
    const addresses: number[] = [];
    try {
      for (const length of lengths) addresses.push(this.allocate(length));
      return use(addresses.map((address, i) => this.floats(address, lengths[i])));
    } finally {
      for (const address of addresses) this.free(address);
    }
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }
}
