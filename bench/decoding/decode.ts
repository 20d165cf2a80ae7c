// A process that times the reading of one depth file as `peers/decode.py` does, and prints the run.
import { readStoredMap } from "../../src/formats/depth-file.ts";
import { diskSource } from "../../src/node/disk.ts";
import { freeMapsOf } from "../../src/node/threads.ts";
import type { Run } from "../timing/side.ts";

const decode = async () => readStoredMap(await diskSource(process.argv[2]));

// The first read loads the reader's own parts.
// Python frees its result at once, and here that too happens before the clock starts.
freeMapsOf(await decode().then(({ values }) => values.length));
const [start, cpu] = [performance.now(), process.cpuUsage()];
const { values } = await decode();
const [ms, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
// Each value counts by its place, so that a map in the wrong order gives another sum.
let output = 0;
for (let i = 0; i < values.length; i++) output += values[i] * (i % 251);
const run: Run<number> = {
  ms,
  cpuMs: (user + system) / 1000,
  peakBytes: 1024 * process.resourceUsage().maxRSS,
  output,
};
console.log(JSON.stringify(run));
