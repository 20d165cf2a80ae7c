// SIMD loops that need whole maps at once. They run on a memory of their own, which grows to fit the maps.
import { COMPILED } from "./simd.ts";

/** All that is not a size or a factor is an address, and maps are float32 with their channels interleaved. */
interface MapLoops {
  readonly memory: WebAssembly.Memory;
  /** The mean about each cell, as `windowMean` gives it. `line` has room for a row and two more cells. */
  meanOfWindows(from: number, to: number, line: number, width: number, height: number, channels: number): void;
  /** The mean of each cell and its four neighbours. One that differs by `step` in `surface` counts half. */
  meanAlongSurfaces(
    from: number,
    to: number,
    surface: number,
    width: number,
    cells: number,
    quads: number,
    step: number,
  ): void;
  /** Leaves in `shares` how much each cell takes from the one `back` cells before it, by their steps in two maps. */
  shareAlongEdges(
    shares: number,
    surface: number,
    shade: number,
    back: number,
    cells: number,
    perCell: number,
    perStep: number,
  ): void;
  /** Carries cells of four channels forth and back by those shares, and then squares the shares. */
  carryBothWays(values: number, shares: number, back: number, cells: number): void;
  /** A weighted sum of maps that lie one after another, and no less than `least`. The weights end in a bias. */
  mixMaps(from: number, to: number, weights: number, maps: number, cells: number, least: number): void;
  /** From a channel's first value in RGB to its first in the patches, times `gain` and less `offset`. */
  cutChannel(
    from: number,
    to: number,
    rows: number,
    columns: number,
    patch: number,
    gain: number,
    offset: number,
  ): void;
  /** From RGB to brightness, as `greyOf` has it. */
  greyPixels(rgb: number, to: number, pixels: number): void;
  /** Lists as int32, and counts, the cells whose step to the one `across` on is at least `least` and the largest within `reach`. */
  listSteepest(
    map: number,
    list: number,
    width: number,
    height: number,
    across: number,
    reach: number,
    least: number,
  ): number;
  /** Multiplies the costs of each cell that a partner sees by that partner's own. `job` is a `SweepJob`. */
  addPartner(job: number): void;
  /** Replaces each cell's products by the mean of their factors' logs. */
  averageLogs(job: number): void;
  findDips(job: number): void;
  /** Fills a `Patch` from around a place in the image. `disc` is the table of its pixels. */
  cutPatch(patch: number, disc: number, image: number, width: number, height: number, x: number, y: number): void;
  /** Moves a `Warp` to the patch's match in the image. The factors take the patch's pixels to working ones, and those to the image's. */
  followPatch(
    patch: number,
    disc: number,
    image: number,
    width: number,
    height: number,
    warp: number,
    fromX: number,
    fromY: number,
    toX: number,
    toY: number,
  ): void;
  /** Adds one partner's sightings to the equations, by Cauchy's loss. `job` is a `BundleJob`. */
  addSightings(job: number): void;
  /** Leaves the equations of the other unknowns, by Schur's complement. */
  takeOutDepths(job: number): void;
  /**
   * Turns outputs × inputs over, into rows that lie `toRow` bytes apart, as weight · scale · gain. Each bias becomes
   * scale · (bias + the sum of weight · offset).
   */
  foldLinear(
    weights: number,
    bytesEach: number,
    inputs: number,
    outputs: number,
    gains: number,
    offsets: number,
    scales: number,
    biases: number,
    to: number,
    toRow: number,
  ): void;
  /** Raises each of `largest` to the largest size in its column. */
  largestByColumn(matrix: number, rows: number, columns: number, largest: number): void;
  /** Leaves each eight columns, times their factors, as rows of halves. The next eight's lie `toOctet` bytes on. */
  narrowOctets(matrix: number, rows: number, columns: number, factors: number, to: number, toOctet: number): void;
}

export interface Workspace {
  readonly loops: MapLoops;
  /** The address of so many zeros of four bytes. */
  zeros(count: number): number;
  /** The address of a copy. */
  place(values: Float32Array | Float64Array | Int32Array | Uint8Array): number;
  /** The address of a list of int32, by their places in it. */
  jobOf(fields: Readonly<Record<number, number>>): number;
  /** Views, which hold until more room is taken. */
  floatsAt(address: number, count: number): Float32Array;
  doublesAt(address: number, count: number): Float64Array;
}

const PAGE = 65_536;
/** The compiler's own data lies below this. */
const START = 4096;
/** In bytes. A loop may run over the end of a map by less than this. */
const VECTOR = 16;

let instance: MapLoops | undefined;
let end = START;

/** The room that `work` takes is free again after it. */
export function inWorkspace<Result>(work: (space: Workspace) => Result): Result {
  instance ??= new WebAssembly.Instance(COMPILED).exports as unknown as MapLoops;
  const loops = instance;
  const { memory } = loops;
  const floatsAt = (address: number, count: number) => new Float32Array(memory.buffer, address, count);
  const doublesAt = (address: number, count: number) => new Float64Array(memory.buffer, address, count);
  const take = (count: number) => {
    const address = end;
    end += VECTOR * (Math.ceil(count / 4) + 1);
    if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE));
    return address;
  };
  const zeros = (count: number) => {
    const address = take(count);
    new Uint8Array(memory.buffer).fill(0, address, end);
    return address;
  };
  const place = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => {
    const address = take(byteLength / 4);
    new Uint8Array(memory.buffer)
      .fill(0, address + byteLength, end)
      .set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  };
  const jobOf: Workspace["jobOf"] = (fields) => place(Int32Array.from(Object.assign([], fields)));
  const before = end;
  try {
    return work({ loops, zeros, place, jobOf, floatsAt, doublesAt });
  } finally {
    end = before;
  }
}
