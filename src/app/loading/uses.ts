// What a file can be used as, and what changing that does.
import type { Assignment, Assignments, FileRef, Frame } from "../../dataset/frame.ts";

export const USES = {
  photo: { label: "Photo", role: "photo" },
  prediction: { label: "Prediction", role: "prediction" },
  truth: { label: "Truth", role: "truth" },
  sensor: { label: "Sensor", role: "sensor" },
  confidence: { label: "Confidence", role: "confidence" },
  mask: { label: "Mask for scores", role: "mask" },
  secondPhoto: { label: "Second photo", role: "photo", second: true },
  secondPrediction: { label: "Second view's prediction", role: "prediction", second: true },
  ignored: { label: "Ignored", role: "ignored" },
} satisfies Record<string, Assignment & { label: string }>;

export type Use = keyof typeof USES;

export const USE_OPTIONS = (Object.keys(USES) as Use[]).map((value) => ({ value, label: USES[value].label }));

export interface UsedFile {
  readonly use: Use;
  readonly model?: string;
  readonly file: FileRef;
}

export function filesOf({ photo, predictions, truth, sensor, confidence, mask, partner }: Frame): UsedFile[] {
  const one = (use: Use, file?: FileRef) => (file ? [{ use, file }] : []);
  return [
    ...one("photo", photo),
    ...predictions.map((prediction) => ({ use: "prediction" as const, ...prediction })),
    ...one("truth", truth),
    ...one("sensor", sensor),
    ...one("confidence", confidence),
    ...one("mask", mask),
    ...one("secondPhoto", partner?.photo),
    ...(partner?.predictions ?? []).map((prediction) => ({ use: "secondPrediction" as const, ...prediction })),
  ];
}

export function assignment(use: Use, frame?: string, model?: string): Assignment {
  const { label: _, ...assigned } = USES[use];
  return { ...assigned, frame, model: assigned.role === "prediction" ? model : undefined };
}

export function assignedUse({ role, second }: Assignment): Use {
  if (second && role === "photo") return "secondPhoto";
  return second && role === "prediction" ? "secondPrediction" : role;
}

/**
 * Gives a new use to this file and to its like in every frame. A frame has one file for each use but "prediction",
 * so the file that had the new use takes the old one. The other files are pinned, or their roles would be guessed anew.
 */
export function reassign(frames: readonly Frame[], from: Omit<UsedFile, "file">, to: Use): Assignments {
  const changes = frames.flatMap((frame) =>
    filesOf(frame).flatMap(({ use, model, file }) => {
      if (use === from.use && model === from.model) return [[file.path, assignment(to, frame.name, model)] as const];
      if (use === to && to !== "prediction")
        return [[file.path, assignment(from.use, frame.name, from.model)] as const];
      return frames.length > 1 ? [] : [[file.path, assignment(use, frame.name, model)] as const];
    }),
  );
  return Object.fromEntries(changes);
}
