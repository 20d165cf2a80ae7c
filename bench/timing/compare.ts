import { setTimeout as pause } from "node:timers/promises";
import { type Timing, timingOf } from "../../src/jobs/benchmark/timing.ts";
import type { Run, Side } from "./side.ts";

export interface Contest<Output> {
  readonly ours: Side<Output>;
  /** The peer at each of its settings. The fastest is kept. */
  readonly peers: readonly Side<Output>[];
  difference(ours: Output, peer: Output): number;
  readonly tolerance: number;
}

export interface Measured extends Timing {
  readonly cpuMs: number;
  readonly peakBytes: number;
}

export interface Comparison {
  readonly ours: Measured;
  readonly peer: Measured;
  readonly setting: string;
  readonly tried: readonly { readonly setting: string; readonly ms: number }[];
  readonly difference: number;
}

/** Slow work gets the least runs, and quick work as many as fit the time. */
const TRIAL = { least: 1, most: 3, ms: 3000 };
const ROUNDS = { least: 3, most: 15, ms: 20_000 };
/** Lets the other side's threads stop spinning. */
const SETTLE_MS = 200;

export async function compare<Output>(contest: Contest<Output>): Promise<Comparison> {
  const { ours, peers } = contest;
  try {
    const { fastest, tried } = await tryPeers(contest);
    const [ourTimes, peerTimes] = await takeTurns([ours, fastest.side]);
    return { ours: ourTimes, peer: peerTimes, setting: fastest.side.label, tried, difference: fastest.difference };
  } finally {
    for (const side of [ours, ...peers]) side.close?.();
  }
}

/** Each side's first run warms it up, and gives the numbers that are compared. */
async function tryPeers<Output>({ ours, peers, difference, tolerance }: Contest<Output>) {
  const expected = (await ours.run()).output;
  const trials: { side: Side<Output>; ms: number; difference: number }[] = [];
  for (const side of peers) {
    const found = difference(expected, (await side.run()).output);
    if (!(found <= tolerance)) throw new Error(`${side.label} differs from ours by ${found}, over ${tolerance}.`);
    const [{ leastMs }] = await takeTurns([side], TRIAL);
    console.error(`  ${side.label}: ${leastMs.toFixed(0)} ms`);
    trials.push({ side, ms: leastMs, difference: found });
    for (const slower of trials.sort((a, b) => a.ms - b.ms).slice(1)) slower.side.close?.();
  }
  return { fastest: trials[0], tried: trials.map(({ side, ms }) => ({ setting: side.label, ms })) };
}

/** The sides run in turn, so a change in the machine's load falls on all of them. */
export async function takeTurns(sides: readonly Side<unknown>[], limits = ROUNDS): Promise<Measured[]> {
  const runs = sides.map((): Run<unknown>[] => []);
  const end = performance.now() + limits.ms;
  for (let round = 0; round < limits.least || (round < limits.most && performance.now() < end); round++) {
    for (const [i, side] of sides.entries()) {
      await pause(SETTLE_MS);
      runs[i].push(await side.run());
    }
  }
  return runs.map((own) => ({
    ...timingOf(own.map(({ ms }) => ms)),
    cpuMs: timingOf(own.map(({ cpuMs }) => cpuMs)).ms,
    peakBytes: Math.max(...own.map(({ peakBytes }) => peakBytes)),
  }));
}
