// A count with its noun, for messages.

/** (2, "frame") → "2 frames". */
export function formatCount(count: number, noun: string): string {
  // Not toLocaleString, whose first call loads the locale's data and would slow every command.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}
