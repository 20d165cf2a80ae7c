// What the user can say about how a frame's files are read.
import type { MapRole } from "./frame.ts";
import type { SourceName } from "./meaning/sources.ts";

export const KINDS = ["metric", "relative", "inverse", "disparity"] as const;
export type Kind = (typeof KINDS)[number];

/**
 * How a map of another shape lies on the photo: it covers all of it ("stretch"), holds it between two bars
 * ("letterbox"), or covers only its middle ("crop").
 */
export const PLACEMENTS = ["stretch", "letterbox", "crop"] as const;
export type Placement = (typeof PLACEMENTS)[number];

/** Degrees clockwise, or whatever the photo's EXIF tag did to the photo. */
export const TURNS = ["0", "90", "180", "270", "exif"] as const;
export type Turn = (typeof TURNS)[number];

export const FLIPS = ["none", "vertical", "horizontal", "both"] as const;
export type Flip = (typeof FLIPS)[number];

/** How the files that a stack was made from were sorted: 1, 2, 10, or 1, 10, 2. */
export const ORDERS = ["natural", "text"] as const;

/**
 * How a recording and its depth line up where their counts differ: at one end, across the same stretch of time, or by the
 * numbers in the files' names.
 */
export const SYNCS = ["start", "end", "spread", "from-0", "from-1"] as const;
export type Sync = (typeof SYNCS)[number];

/** What a mask, in the map's file or beside it, marks with values other than 0. "none" leaves it unused. */
export const MASKS = ["valid", "invalid", "none"] as const;
export type Mask = (typeof MASKS)[number];

/** What a review found a prediction to be, by comparing it with a witness. */
export interface Inferred {
  readonly witness: "photo" | "truth" | "sensor";
  readonly kind: Kind;
  readonly reversed?: boolean;
  /** It rests on too few pixels to go unasked. */
  readonly doubtful?: boolean;
}

/** What the user has said about one role's files. What is left out is assumed; what is given is not questioned. */
export interface MapOptions {
  /** A preset for the unit, the kind and the missing codes. */
  readonly source?: SourceName;
  /** Stored values per metre. */
  readonly unit?: number;
  /** Only a prediction can be anything but metric. */
  readonly kind?: Kind;
  /** The stored values that mean "missing", in place of the assumed ones. */
  readonly missing?: readonly number[];
  /** The array or channel to take from a container. */
  readonly key?: string;
  readonly placement?: Placement;
  readonly turn?: Turn;
  readonly flip?: Flip;
  /** A prediction's values count from the top of its colour map or range; a confidence is the better the smaller it is. */
  readonly reversed?: boolean;
  /** The values are distances along each ray: of the frame's camera, or of a view that is this many degrees wide. */
  readonly ray?: "none" | "camera" | number;
  /** The values are disparities, and the depth is this, the focal length times the baseline, over them. */
  readonly disparity?: "none" | number;
  /** The values are a renderer's z-buffer, which is 0 and 1 at these two distances in metres. */
  readonly zBuffer?: "none" | readonly [number, number];
  /** Says that 16-bit values have not wrapped. Those that have cannot be put right. */
  readonly wrap?: "none";
  readonly mask?: Mask;
  /** Each file belongs to the frame that is this many on from the one of its name. */
  readonly offset?: number;
  readonly order?: (typeof ORDERS)[number];
  readonly sync?: Sync;
  /** Set by `reviewSet`, and never by the user. Any option that says the same thing wins over it. */
  readonly inferred?: Inferred;
  /** The prediction will be fitted to the reference in this space, so its scale is not in question. */
  readonly fitted?: "depth" | "inverse";
  /** The detector will judge the prediction's shape alone, so its scale is not in question. */
  readonly shapeOnly?: boolean;
}

export interface FrameOptions extends Readonly<Partial<Record<MapRole, MapOptions>>> {
  /** By model, on top of `prediction`. */
  readonly models?: Readonly<Record<string, MapOptions>>;
  /** By path, on top of all the rest. */
  readonly files?: Readonly<Record<string, MapOptions>>;
}

/** One of a frame's maps. */
export interface Slot {
  readonly role: MapRole;
  readonly model?: string;
}

export function optionsFor(options: FrameOptions, { role, model, path }: Slot & { path?: string }): MapOptions {
  const ofModel = model === undefined ? undefined : options.models?.[model];
  return { ...options[role], ...ofModel, ...(path === undefined ? undefined : options.files?.[path]) };
}

/** The options after the user has answered a question, or changed an assumption. */
export function withOptions(options: FrameOptions, { role, model }: Slot, change: MapOptions): FrameOptions {
  if (model === undefined) return { ...options, [role]: { ...options[role], ...change } };
  return { ...options, models: { ...options.models, [model]: { ...options.models?.[model], ...change } } };
}

/** The command line's name for an option, such as `--truth-unit`. */
export function flagFor(role: MapRole, option: keyof MapOptions): string {
  return `--${role === "prediction" ? "pred" : role}-${option.replace("B", "-b")}`;
}

/** Changes where the files must be paired again: a key may pick another stack, and the others move files between frames. */
export function pairingKey({ models = {}, files = {}, ...roles }: FrameOptions): string {
  const slots = [...Object.entries(roles), ...Object.entries(models), ...Object.entries(files)];
  const chosen = slots.map(([slot, options]) => [slot, options?.key, options?.offset, options?.order, options?.sync]);
  return JSON.stringify(chosen.filter((row) => row.slice(1).some((value) => value !== undefined)));
}

/** Photos are slow to decode, and matter to a score or a fit only where some map is read by its photo's shape or lens. */
export function readsByPhoto({
  prediction,
  truth,
  sensor,
  confidence,
  models = {},
  files = {},
}: FrameOptions): boolean {
  const maps = [prediction, truth, sensor, confidence, ...Object.values(models), ...Object.values(files)];
  return maps.some((map) => map?.turn ?? map?.placement ?? map?.ray);
}
