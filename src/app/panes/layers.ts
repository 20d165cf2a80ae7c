// What each layer shows of a frame's maps. A layer gives nothing where the frame lacks what it needs.
import { KIND_WORDS } from "../../dataset/meaning/interpret.ts";
import { describeThreshold } from "../../verdict/classes.ts";
import { FROM_PREDICTION, FROM_SENSOR } from "../../viewer/paint.ts";
import { type Content, type Look, predictedUnit, UNIT_SIGNS } from "./content.ts";
import { camerasFor, EVIDENCE_LAYERS } from "./evidence-layers.ts";
import { asStored, cameraOf, type FrameMaps, scoredDepth, spatialDepth } from "./frame-maps.ts";
import { LAYER_IDS, type LayerId } from "./layer-names.ts";
import {
  afterSteps,
  atThreshold,
  depths,
  errorBar,
  metricPair,
  one,
  ownValues,
  pending,
  phrase,
  scoredSubject,
  shapeNote,
  TRUE_KEYS,
  trueErrors,
  VERDICT_KEYS,
} from "./layer-parts.ts";
import { medianDepth } from "./ranges.ts";
import { RELIEF_LAYERS } from "./relief-layers.ts";
import { STEADY_LAYERS } from "./steady-layers.ts";

const LAYERS: Record<LayerId, (look: Look) => Content | undefined> = {
  photo: ({ maps: { photo } }) => photo && { sides: one({ kind: "photo", photo }) },

  masks(look) {
    const { maps, opacity } = look;
    const { photo, verdict, threshold } = maps;
    if (!verdict) return pending(maps) ?? (photo && { sides: one({ kind: "photo", photo }), subject: "no detection" });
    return {
      sides: one({ kind: "masks", field: verdict.field, threshold, opacity, photo }),
      basis: "detector",
      subject: phrase(atThreshold(maps), afterSteps(maps)),
      keys: VERDICT_KEYS,
    };
  },

  risk({ maps }) {
    const { verdict, threshold } = maps;
    if (!verdict) return pending(maps);
    const scale = { map: "risk", min: 0, max: 100 } as const;
    return {
      sides: one({ kind: "risk", field: verdict.field, threshold, scale }),
      basis: "detector",
      subject: phrase(`chance of an error over ${describeThreshold(threshold)}`, afterSteps(maps)),
      bar: { scale, unit: "%", ends: ["likely right", "likely wrong"] },
    };
  },

  "predicted-error"(look) {
    const { maps } = look;
    if (!maps.verdict) return pending(maps);
    const { field } = maps.verdict;
    const unit = predictedUnit(look);
    const bar = errorBar({ ...look, errorUnit: unit });
    return {
      sides: one({ kind: "predicted-error", field, unit, scale: bar.scale }),
      basis: "detector",
      subject: phrase(afterSteps(maps)),
      bar,
    };
  },

  "second-opinion"(look) {
    const { verdict } = look.maps;
    if (!verdict) return pending(look.maps);
    const { secondOpinion: depth } = verdict;
    const subject = "the detector’s own guess at the depth, from the photo alone";
    return depth && { ...depths(look, { depth }), basis: "detector", subject };
  },

  ...EVIDENCE_LAYERS,
  ...STEADY_LAYERS,

  corrected(look) {
    const { maps } = look;
    const depth = maps.verdict?.correction?.after;
    return depth && { ...depths(look, { depth }), subject: phrase(afterSteps(maps), shapeNote(maps)) };
  },

  "correction-wipe"(look) {
    const correction = look.maps.verdict?.correction;
    if (!correction) return undefined;
    const { before, after, iteration } = correction;
    const wipe = depths(look, { depth: before, label: "Before" }, { depth: after, label: `After step ${iteration}` });
    return { ...wipe, subject: phrase(shapeNote(look.maps)) };
  },

  "true-error"(look) {
    const depth = scoredDepth(look.maps);
    const content = depth && trueErrors(look, { depth });
    return content && { ...content, subject: scoredSubject(look.maps) };
  },

  "true-classes"({ maps }) {
    const { truth, threshold, photo } = maps;
    const depth = scoredDepth(maps);
    if (!truth || !depth) return undefined;
    return {
      sides: one({ kind: "true-classes", depth, truth, threshold, photo }),
      basis: "truth",
      subject: phrase(atThreshold(maps), scoredSubject(maps)),
      keys: TRUE_KEYS,
    };
  },

  closer({ maps, errorUnit: unit, ranges }) {
    const { truth, photo } = maps;
    const [first, second] = metricPair(maps) ?? [];
    if (!truth || !first) return undefined;
    const scale = { map: "comparison", ...ranges[unit] } as const;
    return {
      sides: one({ kind: "closer", depth: second.depth, other: first.depth, truth, unit, scale, photo }),
      basis: "truth",
      bar: { range: unit, scale, unit: UNIT_SIGNS[unit], ends: [first.label, second.label] },
    };
  },

  "error-wipe"(look) {
    const pair = metricPair(look.maps);
    return pair && trueErrors(look, ...pair);
  },

  "model-wipe"(look) {
    const pair = metricPair(look.maps);
    return pair && depths(look, ...pair);
  },

  depth(look) {
    const { model } = look.maps;
    if (!model) return undefined;
    const how = model.aligned ? "aligned to the truth" : model.measured && "in metres, by the measured depth";
    const subject = phrase(model.inMetres ? how : `${KIND_WORDS[model.map.reading.kind]}, with no unit`);
    return { ...(model.inMetres ? depths(look, model) : ownValues(look, model)), subject };
  },

  ...RELIEF_LAYERS,

  truth: (look) => look.maps.truth && depths(look, { depth: asStored(look.maps.truth.values) }),
  sensor: (look) => look.maps.frame.sensor && depths(look, { depth: asStored(look.maps.frame.sensor.depth) }),
  fused: (look) => look.maps.fusion && depths(look, { depth: asStored(look.maps.fusion.depth) }),

  "fusion-source": ({ maps: { fusion } }) =>
    fusion && {
      sides: one({ kind: "source", source: fusion.source }),
      keys: [
        { colour: FROM_SENSOR, label: "sensor" },
        { colour: FROM_PREDICTION, label: "prediction" },
      ],
    },

  cloud(look) {
    const { maps } = look;
    const depth = spatialDepth(maps);
    const colours = LAYERS[look.cloudColour](look) ?? LAYERS.photo(look) ?? LAYERS.depth(look);
    if (!depth || !colours) return undefined;
    // Every model of a frame turns about one point, so that flipping between them moves only what differs.
    const pivot = medianDepth(maps.models.find(({ inMetres }) => inMetres)?.depth ?? depth);
    const subject = phrase(depth.shift && afterSteps(maps), !maps.model?.inMetres && shapeNote(maps));
    const camera = cameraOf(maps, look.fieldOfView);
    return {
      ...colours,
      subject,
      usesLens: true,
      cloud: { depth, pivot: pivot || 1, camera },
      cameras: camerasFor(maps, depth, camera),
    };
  },
};

/** The layers that show one model. */
const OF_A_MODEL: LayerId[] = [
  "masks",
  "risk",
  "predicted-error",
  "corrected",
  "correction-wipe",
  "true-error",
  "true-classes",
  "depth",
  "enlarged-wipe",
  "normals",
  "relit",
  "flying",
  "cloud",
  "flicker",
  "steadied",
];

export function contentOf(layer: LayerId, look: Look): Content | undefined {
  const { models, model } = look.maps;
  const content = LAYERS[layer](look);
  return content && models.length > 1 && OF_A_MODEL.includes(layer) ? { ...content, model: model?.name } : content;
}

export type LayerContents = Partial<Record<LayerId, Content>>;

export function buildContents(look: Look): LayerContents {
  return Object.fromEntries(LAYER_IDS.map((id) => [id, contentOf(id, look)]));
}

const STAND_INS: LayerId[] = ["true-error", "cloud", "truth", "risk", "true-classes"];

/**
 * A pane that the user has left alone shows its default. Where the verdict knows no direction the signed error is
 * blank, so the risk takes its place. A layer with nothing to show gives way to one that no other pane shows.
 */
export function resolveLayers(chosen: readonly (LayerId | null)[], contents: LayerContents, { verdict }: FrameMaps) {
  const defaults: LayerId[] = ["masks", "depth", verdict?.riskOnly ? "risk" : "predicted-error", "true-error"];
  const wanted = chosen.map((id, pane) => id ?? (chosen.includes(defaults[pane]) ? undefined : defaults[pane]));
  const spare = [...new Set([...defaults, ...STAND_INS])].filter((id) => contents[id] && !wanted.includes(id));
  return wanted.map((id) => (id && contents[id] ? id : spare.shift()));
}
