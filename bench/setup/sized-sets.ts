// Sets at a phone's sizes, which are made from nyu-val's first frame.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Size } from "../../src/core/depth-map.ts";
import { type DataSet, findSet, firstFile } from "./data.ts";
import { MADE, PEERS } from "./folders.ts";
import { python } from "./python.ts";

export const VGA = { width: 640, height: 480 };
export const FULL_HD = { width: 1920, height: 1080 };
export const VIDEO = { width: 1920, height: 1440 };
export const PHONE = { width: 4032, height: 3024 };

export function sizedSet(data: string, { width, height }: Size, frames = 1): DataSet {
  const { rgb, pred, truth, label } = findSet(data, "nyu-val");
  const folder = join(MADE, `${frames} of ${width}x${height} from ${label}`);
  if (!existsSync(folder)) {
    const part = `${folder}.part`;
    rmSync(part, { recursive: true, force: true });
    const sizes = [width, height, frames].map(String);
    execFileSync(python(), [join(PEERS, "enlarge_frame.py"), ...[rgb, pred, truth].map(firstFile), part, ...sizes]);
    renameSync(part, folder);
  }
  return {
    rgb: join(folder, "rgb"),
    pred: join(folder, "pred"),
    truth: join(folder, "truth"),
    label: `${width}×${height}`,
  };
}
