// The files that show a map's shape in space: its mesh and its normals.
import { alignedDepth, type ShapeAlignment } from "../core/fit/shape-alignment.ts";
import { fitWithin } from "../core/resample.ts";
import type { Camera } from "../geometry/camera.ts";
import { SURFACE_SIDE } from "../geometry/surface.ts";
import { enlargedMap, type MadeMap } from "./map-output.ts";
import type { MapOutput } from "./plan-schema.ts";

/** By the plan's key that asks for the file. */
export const SHAPE_SUFFIXES = { mesh: ".glb", normals: ".normals.png" } as const;
export type ShapeFile = keyof typeof SHAPE_SUFFIXES;

/** Every graphics card takes a texture of this side. */
const LONGEST_TEXTURE = 4096;

export interface ShapeJob extends Pick<MapOutput, "longest"> {
  readonly camera: Camera;
  /** Lays a map that is not in metres out in space. */
  readonly alignment?: ShapeAlignment;
}

export function shapeFilesOf(output: MapOutput = {}): ShapeFile[] {
  return (Object.keys(SHAPE_SUFFIXES) as ShapeFile[]).filter((kind) => output[kind]);
}

/** Always from the enlarged map, since bands would show as terraces, and a soft edge as a sheet of the wrong colours. */
export async function shapeFile(kind: ShapeFile, made: MadeMap, job: ShapeJob): Promise<Uint8Array> {
  const { camera, alignment, longest = Number.POSITIVE_INFINITY } = job;
  const map = await enlargedMap(made, kind === "mesh" ? Math.min(longest, SURFACE_SIDE) : longest);
  const depth = made.inMetres ? map : alignedDepth(map, alignment);
  if (kind === "normals" || !made.photo) return (await import("../export/normal-map.ts")).normalMapPng(depth, camera);
  const [{ meshGlb }, { photoAt }] = await Promise.all([import("../export/glb.ts"), import("../export/pictures.ts")]);
  return meshGlb(depth, camera, photoAt(made.photo, fitWithin(made.photo, Math.min(longest, LONGEST_TEXTURE))));
}
