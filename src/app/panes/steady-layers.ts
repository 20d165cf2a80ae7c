// The layers of a clip: where the frame on show flickers, and its steadied depth.
import { IDENTITY } from "../../core/fit/calibration.ts";
import { FLICKER_SCALE } from "../../flicker/settings.ts";
import type { SteadyMaps } from "../steady/frame-work.ts";
import type { Content, Look } from "./content.ts";
import { asStored } from "./frame-maps.ts";
import type { LayerId } from "./layer-names.ts";
import { one } from "./layer-parts.ts";

/** The maps are made only once a pane asks for them. */
function ofSteady(show: (look: Look, found: NonNullable<SteadyMaps["found"]>, steady: SteadyMaps) => Content) {
  return (look: Look): Content | undefined => {
    const { steady, photo } = look.maps;
    if (!steady) return undefined;
    return steady.found
      ? show(look, steady.found, steady)
      : { sides: one({ kind: "photo", photo }), waiting: "Steadying…" };
  };
}

export const STEADY_LAYERS = {
  flicker: ofSteady(({ maps: { photo } }, { where: values }) => {
    const scale = { ...FLICKER_SCALE, max: 100 * FLICKER_SCALE.max };
    return {
      sides: one({ kind: "depth", depth: { values, calibration: { ...IDENTITY, alpha: 100 } }, scale, photo }),
      subject: "before steadying",
      bar: { scale, unit: "%", ends: ["steady", "flickers"] },
    };
  }),

  steadied: ofSteady(({ maps: { photo } }, { depth }, { near, far, inMetres }) => {
    const scale = { map: "depth", min: near, max: far } as const;
    return {
      sides: one({ kind: "depth", depth: asStored(depth), scale, photo }),
      subject: "one range for the clip",
      bar: inMetres ? { scale, unit: "m" } : { scale, unit: "", ends: ["near", "far"] },
    };
  }),
} satisfies Partial<Record<LayerId, (look: Look) => Content | undefined>>;
