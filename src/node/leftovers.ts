// Files that must not outlive the work that they are for, even when the process is told to stop.
import { rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const held = new Set<{ readonly path: string }>();

/** The signals are caught only meanwhile, since a caught one has to wait for any computation to end. */
export async function removingAfter<T>(path: string, work: () => Promise<T>): Promise<T> {
  const file = { path };
  if (held.size === 0) for (const signal of STOP_SIGNALS) process.on(signal, stop);
  held.add(file);
  try {
    return await work();
  } finally {
    remove(path);
    // A signal that is caught but not yet delivered would go with its listener. It takes up to two turns.
    await setImmediate();
    await setImmediate();
    held.delete(file);
    if (held.size === 0) for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

function stop(signal: NodeJS.Signals): void {
  // A program that uses the API and listens too decides for itself when to end.
  if (process.listenerCount(signal) > 1) return;
  for (const { path } of held) remove(path);
  process.off(signal, stop).kill(process.pid, signal);
}

export function remove(path: string): void {
  try {
    rmSync(path);
  } catch {
    // It is gone already, or is another user's.
  }
}
