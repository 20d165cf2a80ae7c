// Usage: npx tsx scripts/evidence/costs.ts SEQUENCE UNRELATED
// The CPU time of a detection with each kind of evidence, against one from a photo alone. Each set has rgb/, truth/ and
// pred-meter/. Measured points are drawn from the truth.
import { centreOf } from "../../src/core/places.ts";
import { seededRandom } from "../../src/core/random.ts";
import { resizeBilinear } from "../../src/core/resample.ts";
import { openPaired, pairPaths } from "../../src/node/open-set.ts";
import { detect } from "../../src/pipeline/detect.ts";
import { detectionJob, type LoadedRequest } from "../../src/pipeline/detect-request.ts";
import { DEFAULT_PLAN } from "../../src/pipeline/plan.ts";
import type { View } from "../../src/verdict/types.ts";

/** Of each trial, after one that warms it up. Every frame is new to the detector. */
const FRAMES = 5;

async function cpuTime(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function open(folder: string, maps = "pred-meter") {
  const paths = { rgb: `${folder}/rgb`, pred: `${folder}/${maps}`, truth: `${folder}/truth` };
  const set = await openPaired(await pairPaths(paths, DEFAULT_PLAN), { threads: 1, purpose: { judged: true } });
  const random = seededRandom(1);
  let next = 6;

  /** The mean milliseconds of loading and detecting, and then of one more point on the same photo. */
  async function trial(count: number | undefined, measured?: number | "dense") {
    const totals = { first: 0, again: 0, partners: 0 };
    for (let k = 0; k <= FRAMES; k++) {
      const frame = set.frames[next++];
      const job = detectionJob(set, frame, set.models[0], { ...set.plan, evidence: { views: { count } } });
      const { truth, photo } = await set.loader.loadWhole(frame, set.plan.options);
      if (!truth || !photo) throw new Error(`${frame.name} lacks a file.`);
      const valid = [...truth.depth.data.keys()].filter((i) => truth.depth.data[i] > 0);
      const pointsOf = (length: number) =>
        Array.from({ length }, () => valid[Math.floor(random() * valid.length)]).map((i) => {
          return { ...centreOf(truth.depth, i), metres: truth.depth.data[i] };
        });
      const points = typeof measured === "number" ? pointsOf(measured) : undefined;
      const sensor = measured === "dense" ? resizeBilinear(truth.depth, photo.photo) : undefined;
      const run = async (evidence: Partial<View>) => {
        const loaded: LoadedRequest = await set.tasks.request(undefined, job);
        const view = { ...loaded.request.view, ...evidence };
        const detection = await detect(undefined, set.network, { ...loaded, request: { ...loaded.request, view } });
        if (k > 0) totals.partners += detection.evidence.partners.length / FRAMES;
      };
      const first = await cpuTime(() => run({ points, sensor }));
      const again = points ? await cpuTime(() => run({ points: [...points, ...pointsOf(1)] })) : 0;
      if (k > 0) Object.assign(totals, { first: totals.first + first / FRAMES, again: totals.again + again / FRAMES });
    }
    return totals;
  }
  return { trial, close: set.close };
}

function report(label: string, { first, partners }: { first: number; partners: number }, alone: number): void {
  console.log(`${label} | ${first.toFixed(0)} ms | ${(first / alone).toFixed(2)}× | ${partners.toFixed(1)} partners`);
}

const sequence = await open(process.argv[2]);
const alone = await sequence.trial(1);
report("One photo", alone, alone.first);
report("500 points", await sequence.trial(1, 500), alone.first);
report("A dense sensor", await sequence.trial(1, "dense"), alone.first);
console.log(`An eleventh typed point | ${(await sequence.trial(1, 10)).again.toFixed(0)} ms`);
report("In a sequence, a dated map", await sequence.trial(undefined), alone.first);
await sequence.close();

const sharp = await open(process.argv[2], "truth");
const sharpAlone = await sharp.trial(1);
report("In a sequence, a sharp map", await sharp.trial(undefined), sharpAlone.first);
await sharp.close();

const unrelated = await open(process.argv[3]);
const unrelatedAlone = await unrelated.trial(1);
report("Among unrelated photos", await unrelated.trial(undefined), unrelatedAlone.first);
await unrelated.close();
