// What a case and a figure of the benchmark are.
import type { Timing } from "../../src/pipeline/benchmark/timing.ts";
import type { Comparison, Measured } from "../timing/compare.ts";

export interface Setting {
  /** What was timed, and on which frames. */
  readonly work: string;
  /** What did the work. */
  readonly adapter: string;
  /** Whether a CPU stood in for a GPU. */
  readonly software: boolean;
}

/** Ours against a peer. */
export interface Case {
  /** The least that the peer's time over ours should be. A peer that is only listed has none. */
  readonly aim?: number;
  run(data: string): Promise<Comparison & Setting>;
}

/** Ours against ours on other work, by CPU time. */
export interface Growth {
  /** The most that the one's time over the other's should be. */
  readonly most: number;
  readonly mostBytes?: number;
  run(data: string): Promise<{ work: string; measured: Measured; against: string; baseline: Measured }>;
}

/** A time of ours that has no peer. */
export interface Figure extends Timing, Setting {
  readonly name: string;
  readonly peakBytes?: number;
  /** The most that it should take. */
  readonly aimMs?: number;
}
