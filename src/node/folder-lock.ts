// Lets one process at a time do a piece of work in a folder, which several machines may share.
import { statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { remove, removingAfter } from "./leftovers.ts";

const POLL_MS = 200;
const HEARTBEAT_MS = 1000;
/** Counted in polls, and not from the file's date, since two machines' clocks may differ. */
const STALE_POLLS = 75;

/**
 * `whileWaiting` is called a few times a second, and may throw to give up. A lock whose holder shows no sign of life is
 * taken over, so the work must still be right if two do it at once.
 */
export async function withFolderLock<T>(folder: string, work: () => Promise<T>, whileWaiting: () => void): Promise<T> {
  const path = join(folder, "lock");
  for (let lastBeat: number | undefined, silentPolls = 0; !take(path); await pause(POLL_MS)) {
    const beat = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    silentPolls = beat === lastBeat ? silentPolls + 1 : 0;
    lastBeat = beat;
    if (silentPolls === STALE_POLLS) remove(path);
    whileWaiting();
  }
  const heart = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  return removingAfter(path, () => work().finally(() => clearInterval(heart)));
}

function take(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
