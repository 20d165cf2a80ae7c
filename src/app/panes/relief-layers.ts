// The layers that show a map's fine shape, which a colour map hides. They need no truth.
import { rayKnots } from "../../geometry/rays.ts";
import { type Depth, FLYING, type Relief } from "../../viewer/paint.ts";
import type { Content, Look } from "./content.ts";
import { cameraOf, spatialDepth } from "./frame-maps.ts";
import type { LayerId } from "./layer-names.ts";
import { afterSteps, depths, one, ownValues, phrase } from "./layer-parts.ts";

/** In metres: where the ends of a map with no unit are put until something says better. */
const [NEAR, FAR] = [1, 4];

/** Lays a map's own values out in space. Its steps and ripples then show, but its slants are only rough. */
function roughDepth({ maps: { model }, ranges }: Look): Depth | undefined {
  if (!model) return undefined;
  const space = model.map.reading.kind === "relative" ? "depth" : "inverse";
  const [low, high] = space === "depth" ? [NEAR, FAR] : [1 / FAR, 1 / NEAR];
  const alpha = (high - low) / (ranges.values.max - ranges.values.min);
  const calibration = { alpha, beta: low - alpha * ranges.values.min, space, holds: space } as const;
  return { values: model.map.depth, calibration, limits: { minDepth: NEAR / 10, maxDepth: 10 * FAR } };
}

function ofRelief(show: (relief: Relief, look: Look) => Content) {
  return (look: Look): Content | undefined => {
    const { maps, fieldOfView } = look;
    const known = spatialDepth(maps);
    const depth = known ?? roughDepth(look);
    if (!depth) return undefined;
    const enlarged = look.enlarge ? maps.enlarged : undefined;
    const camera = cameraOf(maps, fieldOfView);
    const relief = { depth: { ...depth, values: enlarged ?? depth.values }, camera, rays: rayKnots(camera) };
    const content = show(relief, look);
    const notes = [enlarged && "enlarged", depth.shift && afterSteps(maps), !known && "depth range assumed"];
    return { ...content, subject: phrase(...notes, content.subject), usesLens: true };
  };
}

export const RELIEF_LAYERS = {
  normals: ofRelief((relief) => ({
    sides: one({ kind: "normals", relief }),
    keys: [
      { colour: [255, 128, 128], label: "faces right" },
      { colour: [128, 255, 128], label: "up" },
      { colour: [128, 128, 255], label: "the camera" },
    ],
  })),

  relit: ofRelief((relief, { maps: { photo }, light, clay }) => ({
    sides: one({ kind: "relit", relief, light, photo, clay: clay || !photo }),
    subject: "drag to move the light",
    light,
  })),

  flying: ofRelief((relief, { maps: { photo } }) => ({
    sides: one({ kind: "flying", relief, photo }),
    keys: [{ colour: FLYING, label: "floats between a near surface and a far one" }],
  })),

  "enlarged-wipe"(look) {
    const { model, enlarged, photo } = look.maps;
    if (!model || !photo) return undefined;
    const [before, after] = [model.depth, { ...model.depth, values: enlarged ?? model.map.depth }].map((depth) =>
      model.inMetres ? depths(look, { depth }) : ownValues(look, { ...model, depth }),
    );
    if (!enlarged) return { ...before, subject: "not enlarged yet" };
    const { width, height } = model.map.depth;
    const sides = [
      { ...before.sides[0], label: `As given, ${width}×${height}` },
      { ...after.sides[0], label: `Enlarged, ${photo.width}×${photo.height}` },
    ];
    return { ...before, sides };
  },
} satisfies Partial<Record<LayerId, (look: Look) => Content | undefined>>;

export function showsEnlarged(layer: LayerId | null | undefined, enlarge: boolean): boolean {
  return layer === "enlarged-wipe" || (enlarge && Object.hasOwn(RELIEF_LAYERS, layer ?? ""));
}
