// A set of frames as references to files. All of it is plain data, so it can cross to a worker or into JSON.
import type { Camera, Pose } from "../geometry/camera.ts";
import type { Question } from "./loaded-frame.ts";
import type { SourceName } from "./meaning/sources.ts";

export type MapRole = "prediction" | "truth" | "sensor" | "confidence";
export type Role = "photo" | MapRole | "mask";

/** Whether the files of this role take options that say how they are read. */
export function isMapRole(role: Role): role is MapRole {
  return role !== "photo" && role !== "mask";
}

export interface FileRef {
  /** A source's path or, inside a ZIP or a bag, that one's path, a slash and the name of the entry or the topic. */
  readonly path: string;
  /** The ZIP or the bag that holds it. The host is asked for `archive ?? path`. */
  readonly archive?: string;
  /** Its place in a stack. */
  readonly index?: number;
  /** How many frames of its video must be decoded before it. */
  readonly sinceKey?: number;
  /** It lies so far into a compressed stack that it is slow to reach. */
  readonly isRemote?: boolean;
  /** The path of the metadata that a headerless file needs. */
  readonly sidecar?: string;
  /** Its place in the stack if that was made from files sorted as text, where the two orders differ. */
  readonly textIndex?: number;
  /** The path of the validity mask beside it. */
  readonly mask?: string;
  /** The files around it are laid out as this source's are. */
  readonly resembles?: SourceName;
  /** It may belong to another frame, and does not load until this is answered. */
  readonly question?: Question;
}

export interface PredictionRef {
  readonly model: string;
  readonly file: FileRef;
}

/** A depth sensor that does not look through the photo's lens. */
export interface DepthCamera extends Omit<Camera, "pose"> {
  /** From the sensor's frame to that of the photo's camera. */
  readonly toPhoto: Pose;
}

export interface Frame {
  /** The photo's relative path without its extension, or the prediction's where there is no photo. Unique in a set. */
  readonly name: string;
  /** In seconds: from a video's first frame, or as a bag or a list stamps it. */
  readonly time?: number;
  readonly photo?: FileRef;
  /** In the order of the set's models. A model with no file for this frame is left out. */
  readonly predictions: readonly PredictionRef[];
  readonly truth?: FileRef;
  readonly sensor?: FileRef;
  readonly confidence?: FileRef;
  /** The part of the frame that scores may be kept to. */
  readonly mask?: FileRef;
  readonly camera?: Camera;
  /** The camera is for the photo as it is stored, before any EXIF rotation. */
  readonly asStored?: boolean;
  readonly depthCamera?: DepthCamera;
  /** The points of a reconstruction. Its `index` is the photo's id there. */
  readonly sparse?: FileRef;
  /** The named second view. It is not among the set's frames, and may have no prediction. */
  readonly partner?: Frame;
}

/** What one file is used as. */
export interface Assignment {
  readonly role: Role | "ignored";
  /** For a prediction. */
  readonly model?: string;
  /** The file belongs to a frame's second view. */
  readonly second?: boolean;
  /** The name of its frame. */
  readonly frame?: string;
}

/** By path. */
export type Assignments = Readonly<Record<string, Assignment>>;

export interface FileProblem {
  /** A recording that is "cut" still gives the frames that can be read. */
  readonly kind: "ambiguous" | "unpaired" | "refused" | "cut";
  /** It is about some frames of a recording, which nobody can tidy up as they would files. */
  readonly isOfFrames?: boolean;
  readonly path: string;
  /** A sentence that names the file and the cause. */
  readonly message: string;
}

export interface TopicRef {
  readonly path: string;
  readonly name: string;
  readonly bag: string;
  readonly holdsPhotos: boolean;
}

export interface FrameSet {
  /** In natural order, or a split list's. Only a heap of dropped files gives frames with no prediction. */
  readonly frames: readonly Frame[];
  /** Photos that have no prediction, and are not among the frames. They can still be partners. */
  readonly photosOnly: readonly Frame[];
  readonly models: readonly string[];
  /** Every photo and map, with the use that was given or guessed. */
  readonly files: readonly (Assignment & { readonly path: string })[];
  /** The topics of the bags that were dropped, for the user to pick among. */
  readonly topics?: readonly TopicRef[];
  readonly problems: readonly FileProblem[];
  /** The rows of a split list that name no truth. They are no failure. */
  readonly listedWithoutTruth: number;
  /** Sentences on how the files were paired, where it was not plainly by name. */
  readonly notes: readonly string[];
}

export const NO_FRAMES: FrameSet = {
  frames: [],
  photosOnly: [],
  models: [],
  files: [],
  problems: [],
  listedWithoutTruth: 0,
  notes: [],
};

export function fileOf(frame: Frame, { role, model }: { role: Role; model?: string }): FileRef | undefined {
  return role === "prediction" ? frame.predictions.find((one) => one.model === model)?.file : frame[role];
}

/** The paths of the opened files that a frame draws on. */
export function pathsOf(frame: Frame): string[] {
  const refs = [
    frame.photo,
    frame.truth,
    frame.sensor,
    frame.confidence,
    frame.mask,
    ...frame.predictions.map(({ file }) => file),
  ];
  const paths = refs.filter((ref) => ref !== undefined).map(({ archive, path }) => archive ?? path);
  return frame.partner ? [...paths, ...pathsOf(frame.partner)] : paths;
}

export function isFilmed({ photo }: Frame): boolean {
  return photo?.sinceKey !== undefined;
}
