// Prints the figures of docs/detector.md, and writes how often flags proved right into the weights' manifest.
// Usage: npx tsx scripts/detector/measure.ts DATA [relative] [one-view] [fitted] [more-views]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { DetectorScores } from "../../src/depth/confusion.ts";
import type { DepthMap } from "../../src/depth/depth-map.ts";
import type { Evidence, View } from "../../src/diagnosis/types.ts";
import { createPartnerChooser } from "../../src/diagnosis/views/choose-partners.ts";
import { openDetector, SHIPPED_MODEL } from "../../src/node/open-detector.ts";
import { readFrames } from "../../src/node/read-frames.ts";
import { detectRequest } from "../../src/sets/detect-request.ts";
import { readPosedSet } from "../network/posed-set.ts";
import { type Case, trial } from "./trial.ts";

const [data, ...asked] = process.argv.slice(2);
const detector = await openDetector();
const THRESHOLDS = { "pred-meter": 0.2, "pred-lee2019": 0.1, truth: 0.1 };
const FITTED_FRAMES = 25;

async function readCases(set: string, model: string): Promise<Case[]> {
  const [rgb, pred, truth] = ["rgb", model, "truth"].map((folder) => join(data, set, folder));
  const cases: Case[] = [];
  for await (const frame of readFrames({ rgb, pred, truth })) {
    if (frame.truth) cases.push({ request: detectRequest(frame, [], {}), truth: frame.truth.depth });
  }
  return cases;
}

function changed(cases: readonly Case[], change: (one: Case) => Partial<Case["request"]>): Case[] {
  return cases.map((one) => ({ ...one, request: { ...one.request, ...change(one) } }));
}

function recordReliability(
  views: Evidence["views"],
  set: string,
  threshold: number,
  { under, over }: DetectorScores,
): void {
  const path = join(SHIPPED_MODEL, "manifest.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  const hits = [under, over].map(({ recall, random }) => (recall ?? 0) * random);
  const flags = hits[0] / (under.precision ?? 1) + hits[1] / (over.precision ?? 1);
  const precision = Number(((hits[0] + hits[1]) / flags).toFixed(2));
  manifest.reliability = { ...manifest.reliability, [views]: { set, threshold, precision } };
  writeFileSync(path, `${JSON.stringify(manifest, null, 1)}\n`);
}

async function oneView(): Promise<void> {
  for (const [model, threshold] of Object.entries(THRESHOLDS)) {
    const scores = await trial(detector, `nyu-val, ${model}`, await readCases("nyu-val", model), { threshold });
    // The page quotes the harder case, a good model's errors.
    if (model === "pred-lee2019")
      recordReliability("one photo", "a good model's depth in NYU rooms", threshold, scores);
  }
}

async function fitted(): Promise<void> {
  const room = ({ request }: Case) => request.view.name.split("-")[0];
  for (const [model, threshold] of Object.entries(THRESHOLDS)) {
    const cases = await readCases("nyu-val", model);
    const given = cases.filter((_, i) => i % Math.floor(cases.length / FITTED_FRAMES) === 0).slice(0, FITTED_FRAMES);
    const others = cases.filter((one) => !given.some((used) => room(used) === room(one)));
    const adaptation = await detector.adapt(streamed(given));
    console.log(JSON.stringify(adaptation));
    await trial(detector, `other rooms, ${model}, not fitted`, others, { threshold });
    await trial(
      detector,
      `other rooms, ${model}, fitted`,
      changed(others, () => ({ adaptation })),
      { threshold },
    );
  }
}

async function* streamed(cases: readonly Case[]): AsyncIterable<Case> {
  yield* cases;
}

function stretchedInverse(depth: DepthMap): DepthMap {
  const inverse = depth.data.map((z) => 1 / z);
  const sorted = inverse.filter(Number.isFinite).sort();
  return { ...depth, data: inverse.map((value) => (value - sorted[0]) / (sorted[sorted.length - 1] - sorted[0])) };
}

async function relative(): Promise<void> {
  const metric = await readCases("nyu-val", "pred-meter");
  const inverse = changed(metric, ({ request: { view } }) => ({
    view: { ...view, prediction: stretchedInverse(view.prediction) },
    shapeOnly: "inverse",
  }));
  const settings = { threshold: 0.2, iterations: 0, align: "inverse" } as const;
  await trial(detector, "metric, scored after alignment", metric, settings);
  await trial(
    detector,
    "metric as shape only",
    changed(metric, () => ({ shapeOnly: "depth" })),
    settings,
  );
  await trial(detector, "stretched inverse", inverse, settings);
}

async function moreViews(): Promise<void> {
  const settings = { threshold: 0.15 };
  for (const [set, every] of [
    ["middlebury", 1],
    ["lounge", 4],
  ] as const) {
    const views = await readPosedSet(join(data, set));
    const choose = createPartnerChooser(views);
    const alone = (await readCases(set, "pred-meter")).filter((_, i) => i % every === 0);
    const withPartners = (count: number, alter: (partner: View) => View = (partner) => partner) =>
      changed(alone, ({ request: { view } }) => {
        const index = views.findIndex(({ name }) => name === view.name);
        const named = views.find(({ name }) => name === `${view.name}-right`);
        return {
          view: views[index],
          partners: (named ? [named] : choose(index, count).map((i) => views[i])).map(alter),
        };
      });
    await trial(detector, `${set}, 1 view`, alone, settings);
    const posed = await trial(detector, `${set}, 2 views`, withPartners(1), settings);
    const truths = changed(withPartners(1), ({ request: { view }, truth }) => ({
      view: { ...view, prediction: truth },
    }));
    await trial(detector, `${set}, 2 views, the truth as the prediction`, truths, settings);
    const unposedCases = withPartners(1, (partner) => ({ ...partner, camera: undefined }));
    const unposed = await trial(detector, `${set}, 2 views, no poses`, unposedCases, settings);
    const far = (one: Case) =>
      unposedCases[(alone.findIndex(({ truth }) => truth === one.truth) + (alone.length >> 1)) % alone.length];
    const shuffled = changed(unposedCases, (one) => ({ partners: far(one).request.partners }));
    await trial(detector, `${set}, 2 views, no poses, shuffled`, shuffled, settings);
    if (set === "middlebury") continue;
    for (const count of [3, 4]) await trial(detector, `${set}, ${count} views`, withPartners(count - 1), settings);
    recordReliability("posed views", "a weak model's depth in a HoloLens video", settings.threshold, posed);
    recordReliability("unposed views", "a weak model's depth in a HoloLens video", settings.threshold, unposed);
  }
}

const PARTS = { relative, "one-view": oneView, fitted, "more-views": moreViews };
for (const [name, measure] of Object.entries(PARTS)) if (asked.length === 0 || asked.includes(name)) await measure();
