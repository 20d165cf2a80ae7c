// What the TypeScript side and the AssemblyScript kernels agree on. Both compile this file.

/** The block of a product that stays in registers: V8 loads a step's inputs all at once, so a fifth row would spill. */
export const TILE_ROWS = 4;
export const TILE_COLUMNS = 8;

/** The job at hand, as 32-bit words at the start of memory. The counters sit on cache lines of their own. */
export const UNCLAIMED_AT = 64;
export const UNFINISHED_AT = 128;
export const JOB_AT = 192;
export const HEAP_AT = 512;

export enum Job {
  Convolve,
  Standardise,
  PackKeysAndValues,
  Attend,
  CopyPixels,
  Compute,
  AverageChannels,
  PoolWindows,
  RoundWeights,
  RoundRows,
  Multiply,
}

export enum Pooled {
  mean,
  greatest,
  least,
}

export enum Operator {
  constant,
  read,
  write,
  add,
  sub,
  mul,
  min,
  abs,
  exp,
  log,
  tanh,
  sigmoid,
}

/** A formula is worked out for this many pixels at a time, so that all of its terms stay in the cache. */
export const FORMULA_PIXELS = 128;

export enum Finish {
  linear,
  relu,
  leaky,
  gelu,
}

/** The pages of 64 kB in 2 GiB. Shared memory must state its limit. */
export const MOST_PAGES = 32768;
