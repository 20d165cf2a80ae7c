// A frame once its files are decoded, with what was assumed on the way and what must be asked.
import type { Plane } from "../core/depth-map.ts";
import type { Space } from "../core/fit/calibration.ts";
import type { UprightPhoto } from "../formats/photo.ts";
import type { StoredMap } from "../formats/stored-map.ts";
import type { Camera } from "../geometry/camera.ts";
import type { Role } from "./frame.ts";
import { flagFor, type Kind, type MapOptions, type Slot } from "./options.ts";

export interface LoadedPhoto extends UprightPhoto {
  readonly path: string;
  /** A hash of the content. */
  readonly key: string;
}

/** How a file's numbers were read. Outputs record it. */
export interface Reading {
  readonly kind: Kind;
  /** The stored values were divided by this. */
  readonly unit: number;
  readonly missing: readonly number[];
  /** The array or channel, where the file has named ones. */
  readonly key?: string;
  /** A prediction's values were counted from the top; a confidence is the better the smaller it is. */
  readonly reversed?: true;
  /** What else was done to the numbers, in phrases such as "flipped vertically". */
  readonly steps?: readonly string[];
}

/** Something that was decided for the user, and the option that changes it. */
export interface Assumption {
  readonly option: keyof MapOptions;
  /** A phrase, such as "1000 units a metre". */
  readonly text: string;
}

export interface LoadedMap extends Slot {
  readonly path: string;
  /** Covers the whole photo, at its own size. In metres if the kind is metric; a confidence keeps its own values. */
  readonly depth: Plane;
  /** The file's own numbers on the same pixels, for the cursor. */
  readonly stored: StoredMap;
  readonly reading: Reading;
  /** The arrays or channels that could be taken, where the file has several. */
  readonly keys?: readonly string[];
  readonly assumptions: readonly Assumption[];
}

export interface Choice {
  readonly label: string;
  /** What to type, such as `--truth-unit 256`. */
  readonly flag: string;
  /** `withOptions(options, slot, change)` takes this choice. */
  readonly slot: Slot;
  readonly change: MapOptions;
}

/** Raised where the evidence speaks against an assumption, or where nothing can be assumed. */
export interface Question extends Slot {
  readonly topic: keyof MapOptions | "scale";
  /** Sentences that name the file and say what was seen. They name no flag, since the page shows them too. */
  readonly evidence: string;
  /** The likeliest comes first. */
  readonly choices: readonly Choice[];
}

/** A file of the frame that did not load. */
export interface Failure {
  readonly role: Role;
  readonly model?: string;
  /** Names the file and the cause. */
  readonly message: string;
  /** It was read, and has no valid pixel. */
  readonly empty?: boolean;
  /** It loads once this is answered. */
  readonly question?: Question;
}

/** `photo.rgb` and `stored.values` are shared with the loader's cache: copy them, and never transfer or change them. */
export interface LoadedFrame {
  readonly name: string;
  readonly photo?: LoadedPhoto;
  readonly predictions: readonly (LoadedMap & { readonly model: string })[];
  readonly truth?: LoadedMap;
  readonly sensor?: LoadedMap;
  readonly confidence?: LoadedMap;
  /** 1 inside and 0 outside, at its own size. Only scores read it, so one that does not load fails nothing else. */
  readonly mask?: Plane | Failure;
  /** At the photo's size, where there is a photo. */
  readonly camera?: Camera;
  readonly failures: readonly Failure[];
}

/** Whether a map's values grow with distance or shrink with it. */
export function mapHolds({ reading: { kind } }: Pick<LoadedMap, "reading">): Space {
  return kind === "metric" || kind === "relative" ? "depth" : "inverse";
}

/** The camera that a point map implies. */
export function lensOf(map: LoadedMap | undefined): Camera | undefined {
  return map?.stored.lens && { width: map.stored.width, height: map.stored.height, ...map.stored.lens };
}

/** Whether it is a picture in colours. Which end of those is near is worked out whatever kind is named. */
export function isPainted({ stored: { picture } }: LoadedMap): boolean {
  return picture !== undefined && picture.colourMap !== "grey";
}

/** The choice that sets one option. */
export function choose<K extends keyof MapOptions>(
  { role, model }: Slot,
  option: K,
  value: MapOptions[K],
  label: string,
): Choice {
  const typed = typeof value === "boolean" ? (value ? "yes" : "no") : String(value) || "none";
  return { label, flag: `${flagFor(role, option)} ${typed}`, slot: { role, model }, change: { [option]: value } };
}

/** One choice that takes two about the same map. */
export function chooseBoth(first: Choice, second: Choice, label = `${first.label}. ${second.label}`): Choice {
  return { ...first, label, flag: `${first.flag} ${second.flag}`, change: { ...first.change, ...second.change } };
}

/** Three significant digits, for a sentence. */
export function roughly(value: number): string {
  return String(Number(value.toPrecision(3)));
}

/** A question as the command line puts it. */
export function describeQuestion({ evidence, choices }: Question): string {
  return [evidence, ...choices.map(({ flag, label }) => `  ${flag}: ${label}`)].join("\n");
}
