// The cases that hold a command to the same command on less work.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../../src/core/format-count.ts";
import type { DataSet } from "../setup/data.ts";
import { CLI, MADE, OUT } from "../setup/folders.ts";
import { PHONE, sizedSet, VGA, VIDEO } from "../setup/sized-sets.ts";
import { commandSide } from "../timing/command-side.ts";
import { takeTurns } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Growth } from "./case.ts";

const RESUMED_FRAMES = 10;
const FEW_FRAMES = 10;
/** These are whole processes, which need no warming up, and some take half a minute. */
const ROUNDS = { least: 1, most: 5, ms: 10_000 };

const ours = (label: string, ...args: string[]) => commandSide(label, [process.execPath, CLI, ...args]);

/** Frames of one photo would be each other's partners. */
function detect({ rgb, pred, label }: DataSet, ...flags: string[]): Side<string> {
  return ours(
    label,
    "detect",
    "--rgb",
    rgb,
    "--pred",
    pred,
    "--views",
    "1",
    "--backend",
    "wasm",
    "--out",
    OUT,
    ...flags,
  );
}

function afresh(side: Side<string>): Side<string> {
  return {
    ...side,
    run() {
      rmSync(OUT, { recursive: true, force: true });
      return side.run();
    },
  };
}

async function inTurns(work: string, base: Side<string>, side: Side<string>, rounds = ROUNDS) {
  const [baseline, measured] = await takeTurns([base, side], rounds);
  return { work, measured, against: base.label, baseline };
}

function largeDetection(withTruth: boolean, frames = 1): Growth {
  return {
    most: 4,
    mostBytes: 750e6,
    run(data) {
      const sets = [VGA, PHONE].map((size) => sizedSet(data, size, frames));
      const [small, large] = sets.map((set) => afresh(detect(set, ...(withTruth ? ["--truth", set.truth] : []))));
      const work = `\`detect\` on ${formatCount(frames, "frame")} of ${large.label}${withTruth ? ", with truth" : ""}`;
      // The system's time for writing so much varies severalfold from run to run.
      return inTurns(work, small, large, { ...ROUNDS, least: ROUNDS.most });
    },
  };
}

const resumedDetection: Growth = {
  most: 0.1,
  run(data) {
    const side = detect(sizedSet(data, VIDEO, RESUMED_FRAMES));
    const work = `\`detect\` again on ${RESUMED_FRAMES} frames of ${side.label}, with nothing to do`;
    return inTurns(work, { ...afresh(side), label: "the first run" }, side);
  },
};

function longCalibration(flag: string, value: string, shown = `${flag} ${value}`): Growth {
  return {
    most: 11,
    run(data) {
      const [few, many] = [FEW_FRAMES, 10 * FEW_FRAMES].map((frames) => {
        const { pred, truth } = sizedSet(data, VIDEO, frames);
        return ours(`${frames} frames`, "calibrate", "--pred", pred, "--truth", truth, flag, value, "--overwrite");
      });
      return inTurns(`\`calibrate ${shown}\` on ${many.label} of ${VIDEO.width}×${VIDEO.height}`, few, many);
    },
  };
}

export const GROWTH_CASES: Record<string, Growth> = {
  "large-detect": largeDetection(false),
  "large-detect-truth": largeDetection(true),
  "large-detect-set": largeDetection(true, 6),
  "resumed-detect": resumedDetection,
  "long-median": longCalibration("--fit", "median"),
  "long-robust": longCalibration("--fit", "robust"),
  "long-save": longCalibration("--save", join(MADE, "fit.json"), "--save"),
};
