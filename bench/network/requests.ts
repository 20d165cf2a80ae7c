// The frames that the network is timed on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { LoadedFrame } from "../../src/dataset/loaded-frame.ts";
import { readFrames } from "../../src/node/api.ts";
import { PACKAGE_ROOT } from "../../src/node/package-root.ts";
import { detectRequest } from "../../src/pipeline/detect-request.ts";
import type { DetectRequest } from "../../src/verdict/types.ts";
import { type DataSet, findSet, firstFile } from "../setup/data.ts";

const SAMPLE = join(PACKAGE_ROOT, "public", "sample");

export async function oneView(data: string): Promise<{ request: DetectRequest; label: string }> {
  const set = findSet(data, "nyu-val");
  return { request: await firstRequest(set), label: set.label };
}

export async function firstRequest({ rgb, pred }: DataSet): Promise<DetectRequest> {
  return detectRequest(await readFrame(firstFile(rgb), firstFile(pred)), [], {});
}

/** The page's sample, a stereo pair: generated photos would be set aside as partners. */
export async function twoViews(): Promise<DetectRequest> {
  const cameras = JSON.parse(readFileSync(join(SAMPLE, "cameras.json"), "utf8"));
  const posed = async (side: string) => {
    const [rgb, pred] = ["rgb", "pred-small-network"].map((role) => firstFile(join(SAMPLE, role + side)));
    return { ...(await readFrame(rgb, pred)), camera: cameras[`motorcycle${side}`] };
  };
  return detectRequest(await posed(""), [await posed("-right")], {});
}

async function readFrame(rgb: string, pred: string): Promise<LoadedFrame> {
  for await (const frame of readFrames({ rgb, pred })) return frame;
  throw new Error(`${rgb} and ${pred} do not make a frame.`);
}
