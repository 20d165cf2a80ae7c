// Where the benchmark's files are.
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../src/node/package-root.ts";

export const PEERS = join(PACKAGE_ROOT, "bench", "peers");
/** What the benchmark makes, and can make again. */
export const MADE = join(PACKAGE_ROOT, "bench", ".cache");
export const CLI = join(PACKAGE_ROOT, "dist", "node", "cli.js");
/** Where the timed commands write. */
export const OUT = join(MADE, "outputs");
