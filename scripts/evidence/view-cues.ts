// Usage: npx tsx scripts/evidence/view-cues.ts TRIALS.json
// Writes what the views' weighting reads of each frame. models/scripts/views_weighting.py runs this, and fits to the result.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { photoEvidence } from "../../src/evidence/photo.ts";
import { cuesOf } from "../../src/evidence/views/cues.ts";
import { measureViews } from "../../src/evidence/views/measure.ts";
import { encodeNpz } from "../../src/formats/npz-writer.ts";
import { Scene } from "../../src/geometry/scene.ts";
import { loadNetworks } from "../../src/network/load-networks.ts";
import { readModel } from "../../src/node/open-detector.ts";
import { openPaired, pairPaths } from "../../src/node/open-set.ts";
import { holdBackend } from "../../src/node/shared-backend.ts";
import { detectionJob } from "../../src/pipeline/detect-request.ts";
import { DEFAULT_PLAN } from "../../src/pipeline/plan.ts";
import { inquire } from "../../src/verdict/examine.ts";
import type { View } from "../../src/verdict/types.ts";

interface Trial {
  readonly paths: Parameters<typeof pairPaths>[0];
  readonly kind: "metric" | "inverse";
  readonly views: number;
  /** For each frame, the folder of the weights that judge it. */
  readonly models: Record<string, string>;
  readonly out: string;
}

function stack(rows: readonly Float32Array[]) {
  const data = new Float32Array(rows.length * rows[0].length);
  for (const [k, row] of rows.entries()) data.set(row, k * row.length);
  return { width: rows[0].length, height: rows.length, data };
}

const trials: Trial[] = JSON.parse(await readFile(process.argv[2], "utf8"));
const { kernels, release } = await holdBackend();
const scene = new Scene();
const examiners: Record<string, Parameters<typeof inquire>[0]> = {};
for (const model of new Set(trials.flatMap(({ models }) => Object.values(models)))) {
  const { dedn } = await loadNetworks(kernels, await readModel({ model }));
  if (!dedn) throw new Error("These weights recover no poses.");
  examiners[model] = { dedn, scene, featuresOf: ({ photo }: View) => dedn.describePhoto(photo) };
}

for (const { paths, kind, views, models, out } of trials) {
  const options = { prediction: { kind, ...(kind === "metric" && { unit: 1 }) } };
  const plan = { ...DEFAULT_PLAN, options, evidence: { views: { count: views } } };
  const set = await openPaired(await pairPaths(paths, plan, { needs: ["photo", "prediction"] }), { threads: 1 });
  await mkdir(out, { recursive: true });
  for (const frame of set.frames) {
    const { request } = await set.tasks.request(undefined, detectionJob(set, frame, set.models[0], set.plan));
    const { inquiry } = await inquire(examiners[models[frame.name]], request);
    const photo = await photoEvidence(inquiry);
    const soFar = { ...photo, scale: inquiry.laid ? undefined : photo.scale };
    const { measured } = measureViews(inquiry, soFar);
    if (!measured) continue;
    const { surface, moves, whole, cells, spreads } = cuesOf(measured, inquiry, soFar);
    const arrays = {
      prediction: inquiry.prediction,
      surface,
      moves: stack(moves),
      whole: stack([whole]),
      cells: stack(cells),
      spreads: stack(spreads),
    };
    await writeFile(join(out, `${frame.name}.npz`), encodeNpz(arrays));
  }
  console.error(out);
  await set.close();
}
release();
