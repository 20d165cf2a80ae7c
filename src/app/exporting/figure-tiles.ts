// Which pictures go into a figure, row by row.
import { formatMetric } from "../../scoring/metrics.ts";
import { BASIS_LABELS, type Content, type Look } from "../panes/content.ts";
import { LAYER_TITLES, type LayerId } from "../panes/layer-names.ts";
import { contentOf } from "../panes/layers.ts";
import type { Shown } from "../panes/shown.ts";
import type { Inspection } from "../state/inspection.ts";

export interface Tile {
  readonly title: string;
  readonly subtitle?: string;
  readonly content: Content;
}

/** A picture that is this much wider than high would be lost in a row of four. */
const WIDE = 2;

function tileOf(
  layer: LayerId | undefined,
  content: Content | undefined,
  ...notes: (string | false | undefined)[]
): Tile[] {
  if (!layer || !content || content.waiting) return [];
  const sides = content.sides.length > 1 && content.sides.map(({ label }) => label).join(" | ");
  const subtitle = [sides, content.model, content.subject, ...notes].filter(Boolean).join(", ");
  return [{ title: LAYER_TITLES[layer], subtitle, content }];
}

export function paneTiles({ layers, contents, look }: Shown, enlarged?: number): Tile[][] {
  const tiles = (enlarged !== undefined && layers[enlarged] ? [layers[enlarged]] : layers).flatMap((layer) => {
    const content = layer && contents[layer];
    const assumed = content?.usesLens && !look.maps.camera && `${look.fieldOfView}° view assumed`;
    return tileOf(layer, content, content?.basis && BASIS_LABELS[content.basis].join(" ").toLowerCase(), assumed);
  });
  const { width, height } = look.maps.size;
  return width > WIDE * height && tiles.length > 2 ? [tiles.slice(0, 2), tiles.slice(2)] : [tiles];
}

/** The photo and each model's depth, over the truth and each model's error, all on shared scales. */
export function modelTiles(look: Look, scores?: Inspection["scores"]): Tile[][] {
  const { maps } = look;
  const fixed = (layer: LayerId) => tileOf(layer, contentOf(layer, look));
  const perModel = (layer: LayerId) =>
    maps.models
      // Values with no unit have a range only while their model is on show.
      .filter((model) => model.inMetres || model === maps.model)
      .flatMap((model) => {
        const absRel = layer === "true-error" ? scores?.get(model.name)?.result?.absRel : undefined;
        const content = contentOf(layer, { ...look, maps: { ...maps, model, verdict: undefined } });
        return tileOf(layer, content, absRel !== undefined && `AbsRel ${formatMetric("absRel", absRel)}`);
      });
  const first = maps.photo ? fixed("photo") : fixed("truth");
  return [
    [...first, ...perModel("depth")],
    [...fixed("truth"), ...perModel("true-error")],
  ].filter((row) => row.length > 0);
}
