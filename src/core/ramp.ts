// A switch with no sudden step.

/** 0 up to the first value, 1 from the second on, and a line between. */
export function ramp(value: number, ends: readonly [from: number, to: number]): number {
  return Math.min(Math.max((value - ends[0]) / (ends[1] - ends[0]), 0), 1);
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
