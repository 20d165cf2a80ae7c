// Usage: npx tsx scripts/network/cost.ts SET [MODEL]
// The CPU time of each part of the network on WASM, as medians over frames, and its memory as correction goes on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { median } from "../../src/depth/median.ts";
import type { DetectRequest } from "../../src/diagnosis/types.ts";
import { tokenGrid } from "../../src/network/dedn/grid.ts";
import { parseManifest } from "../../src/network/dedn/manifest.ts";
import { createPhotoEncoder } from "../../src/network/photo-encoder.ts";
import { readSafetensors } from "../../src/network/safetensors.ts";
import { findEncoder, openDetector, SHIPPED_MODEL } from "../../src/node/open-detector.ts";
import { readPosedSet, withPartners } from "./posed-set.ts";

const FRAMES = 7;
const ITERATIONS = 15;

const [folder, model = SHIPPED_MODEL] = process.argv.slice(2);
const detector = await openDetector({ model });
const manifest = parseManifest(JSON.parse(readFileSync(join(model, "manifest.json"), "utf8")));
const encoderFile = await findEncoder({ model });
const encoder = createPhotoEncoder(manifest.photoEncoder, readSafetensors(readFileSync(encoderFile), encoderFile));

const times = new Map<string, number[]>();
async function timed<T>(part: string, work: () => T): Promise<Awaited<T>> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  times.set(part, [...(times.get(part) ?? []), (user + system) / 1000]);
  return result;
}

async function timeCorrection(views: string, request: DetectRequest): Promise<void> {
  const steps = detector.correct(request, ITERATIONS)[Symbol.asyncIterator]();
  await timed(`a whole frame, ${views}`, () => steps.next());
  let iterations = 0;
  while (!(await timed(`an iteration, ${views}`, () => steps.next())).done) iterations++;
  const heap = (tf.backend() as BackendWasm).wasm.HEAPU8.length;
  console.log(`${views}, ${iterations} iterations: ${tf.memory().numTensors} tensors, ${heap} bytes of WASM heap`);
}

for (const pair of withPartners(await readPosedSet(folder, 4 * FRAMES)).slice(0, FRAMES)) {
  // New keys keep the photos' features out of the cache.
  const unseen = (index: number) => ({ ...pair[index], photoKey: crypto.randomUUID() });
  const { photo } = pair[0];
  await timed("the photo encoder alone", () => tf.dispose(encoder.encode(photo, tokenGrid(photo, manifest.tokens))));
  await timeCorrection("one view", { view: unseen(0) });
  await timeCorrection("two views", { view: unseen(0), partners: [unseen(1)] });
}
for (const [part, values] of times) console.log(`${part}: ${median(new Float32Array(values)).toFixed(0)} ms`);
