// What the words in a path say of a file.
import type { Role } from "../frame.ts";

/** What a word in a path says of the file. "depth" could be any map, and a by-product is no input at all. */
export type Hint = Exclude<Role, "mask"> | "depth" | "by-product";

const VOCABULARY: Readonly<Record<Hint | "filler", string>> = {
  photo: "rgb rgbs color colors colour colours image images img imgs im photo photos input inputs src",
  prediction:
    "pred preds predict predicted prediction predictions est estimate estimated out output outputs result results",
  truth: "gt gts true truth truths groundtruth target targets label labels ref reference",
  sensor: "sensor lidar velodyne kinect realsense arkit tof",
  confidence: "conf confidence confidences",
  depth: "depth depths depthmap depthmaps disp disparity",
  "by-product":
    "colored coloured colorized vis viz visualization mask masks normal normals points bw photometric source flicker",
  filler: "frame frames data raw sync proj ground map maps meter meters metres mm npy npz png jpg jpeg exr geometric",
};

const MEANINGS = new Map(
  Object.entries(VOCABULARY).flatMap(([hint, words]) =>
    words.split(" ").map((word) => [word, hint as Hint | "filler"]),
  ),
);

export const SIDE_WORDS: readonly string[] = ["left", "right", "second"];

/** Without letter case or accents. */
export function fold(name: string): string {
  return (/^[ -~]*$/.test(name) ? name : name.normalize("NFKD").replace(/\p{M}/gu, "")).toLowerCase();
}

/** Runs of letters, and numbers without their leading zeros. A timestamp is one word. */
export function wordsOf(name: string): string[] {
  return (fold(name).match(/\d{9,}\.\d+|\d+|[\p{L}\p{So}]+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ""));
}

/** The words that tell one frame from another: those that say nothing of a file's role or format. */
export function frameWords(name: string): string[] {
  return wordsOf(name).filter((word) => !MEANINGS.has(word));
}

const STRONGEST_FIRST: readonly Hint[] = [
  "by-product",
  "confidence",
  "truth",
  "prediction",
  "sensor",
  "depth",
  "photo",
];

/** What one folder's or file's name says. "rgb_00045_pred" is a prediction. */
export function hintIn(part: string): Hint | undefined {
  const said = wordsOf(part).map((word) => MEANINGS.get(word));
  return STRONGEST_FIRST.find((hint) => said.includes(hint));
}

/** What a path says of an image, by its innermost telling part. */
export function imageHint(path: string): Hint | undefined {
  return path.split("/").map(hintIn).findLast(Boolean);
}

/** What a path says of a map. A photo's name is often kept, and "depth" yields to a folder that says whose. */
export function mapHint(path: string): Exclude<Hint, "photo"> | undefined {
  const hints = path
    .split("/")
    .map(hintIn)
    .filter((hint) => hint !== undefined && hint !== "photo");
  return hints.findLast((hint) => hint !== "depth") ?? hints[0];
}

/** The same for all files that one tool wrote for one purpose, whatever their frame. */
export function seriesOf(path: string): string {
  return [...wordsOf(path).filter((word) => MEANINGS.has(word)), path.slice(path.lastIndexOf("."))].join();
}
