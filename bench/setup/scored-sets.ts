// The sets that only scoring is timed on, which are made from nyu-val's frames.
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resizeBilinear } from "../../src/core/resample.ts";
import { encodeNpy } from "../../src/formats/npy.ts";
import { readFrames } from "../../src/node/api.ts";
import { type DataSet, findSet } from "./data.ts";
import { MADE } from "./folders.ts";

const PHONE = { width: 4032, height: 3024 };
const PHONE_FRAMES = 4;
const ROLES = ["pred", "truth"] as const;

export type ScoredSet = Omit<DataSet, "rgb"> & { readonly folder: string };

async function madeOnce(name: string, label: string, make: (folder: string) => unknown): Promise<ScoredSet> {
  const folder = join(MADE, `${name} of ${label}`);
  if (!existsSync(folder)) {
    const part = `${folder}.part`;
    rmSync(part, { recursive: true, force: true });
    for (const role of ROLES) mkdirSync(join(part, role), { recursive: true });
    await make(part);
    renameSync(part, folder);
  }
  return { label: `${name} of ${label}`, folder, pred: join(folder, "pred"), truth: join(folder, "truth") };
}

export function phoneSizedSet(data: string): Promise<ScoredSet> {
  const { label, pred, truth } = findSet(data, "nyu-val");
  return madeOnce(`${PHONE_FRAMES} 12-megapixel NPY frames`, label, async (folder) => {
    let count = 0;
    for await (const frame of readFrames({ pred, truth })) {
      for (const [i, map] of [frame.predictions[0], frame.truth].entries()) {
        if (map) writeFileSync(join(folder, ROLES[i], `${count}.npy`), encodeNpy(resizeBilinear(map.depth, PHONE)));
      }
      if (++count === PHONE_FRAMES) return;
    }
  });
}

/** With hard links, since a browser's folder picker passes over symbolic ones. */
export function longSet(data: string, frames: number): Promise<ScoredSet> {
  const set = findSet(data, "nyu-val");
  const names = readdirSync(set.truth).sort();
  return madeOnce(`${frames} frames`, set.label, (folder) => {
    for (const role of ROLES) {
      const pathOf = (i: number) => join(folder, role, `${String(i).padStart(5, "0")}.png`);
      for (let i = 0; i < frames; i++) {
        if (i < names.length) copyFileSync(join(set[role], names[i]), pathOf(i));
        else linkSync(pathOf(i % names.length), pathOf(i));
      }
    }
  });
}
