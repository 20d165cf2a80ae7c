// What each layer shows of a scene. A layer gives nothing where the frame lacks what it needs.
import { CORRECT } from "../../export/colour-maps.ts";
import { type Depth, FROM_PREDICTION, FROM_SENSOR } from "../../viewer/paint.ts";
import { type Content, type Look, predictedUnit, UNIT_SIGNS } from "./content.ts";
import {
  afterSteps,
  classKeys,
  depths,
  errorBar,
  metricPair,
  modelName,
  one,
  ownValues,
  pending,
  phrase,
  scoredSubject,
  shapeNote,
  trueErrors,
} from "./layer-parts.ts";
import { medianDepth } from "./ranges.ts";
import { asStored, cameraOf, type Scene, scoredDepth } from "./scene.ts";
import { LAYER_IDS, type LayerId } from "./settings.ts";

export const LAYERS: Record<LayerId, (look: Look) => Content | undefined> = {
  photo: ({ scene: { photo } }) => photo && { sides: one({ kind: "photo", photo }) },

  masks(look) {
    const { scene, opacity } = look;
    const { photo, diagnosis, threshold } = scene;
    if (!diagnosis)
      return pending(scene) ?? (photo && { sides: one({ kind: "photo", photo }), subject: "no detection" });
    return {
      sides: one({ kind: "masks", belief: diagnosis.belief, threshold, opacity, photo }),
      basis: "detector",
      subject: phrase(modelName(scene), afterSteps(scene)),
      keys: classKeys(scene),
    };
  },

  "predicted-error"(look) {
    const { scene } = look;
    if (!scene.diagnosis) return pending(scene);
    const { belief } = scene.diagnosis;
    if ("under" in belief) return undefined;
    const unit = predictedUnit(look);
    const bar = errorBar({ ...look, errorUnit: unit });
    return {
      sides: one({ kind: "predicted-error", belief, unit, scale: bar.scale }),
      basis: "detector",
      subject: phrase(modelName(scene), afterSteps(scene)),
      bar,
    };
  },

  "second-opinion"(look) {
    const { diagnosis } = look.scene;
    if (!diagnosis) return pending(look.scene);
    return diagnosis.secondOpinion && { ...depths(look, { depth: diagnosis.secondOpinion }), basis: "detector" };
  },

  corrected(look) {
    const { scene } = look;
    const depth = scene.diagnosis?.correction?.after;
    return (
      depth && { ...depths(look, { depth }), subject: phrase(modelName(scene), afterSteps(scene), shapeNote(scene)) }
    );
  },

  "correction-wipe"(look) {
    const correction = look.scene.diagnosis?.correction;
    if (!correction) return undefined;
    const { before, after, iteration } = correction;
    const wipe = depths(look, { depth: before, label: "Before" }, { depth: after, label: `After step ${iteration}` });
    return { ...wipe, subject: phrase(modelName(look.scene), shapeNote(look.scene)) };
  },

  "true-error"(look) {
    const depth = scoredDepth(look.scene);
    const content = depth && trueErrors(look, { depth });
    return content && { ...content, subject: scoredSubject(look.scene) };
  },

  "true-classes"({ scene }) {
    const { truth, threshold, photo } = scene;
    const depth = scoredDepth(scene);
    if (!truth || !depth) return undefined;
    return {
      sides: one({ kind: "true-classes", depth, truth, threshold, photo }),
      basis: "truth",
      subject: scoredSubject(scene),
      keys: [{ colour: CORRECT, label: "correct" }, ...classKeys(scene)],
    };
  },

  closer({ scene, errorUnit: unit, ranges }) {
    const { truth, photo } = scene;
    const [first, second] = metricPair(scene) ?? [];
    if (!truth || !first) return undefined;
    const scale = { map: "comparison", ...ranges[unit] } as const;
    return {
      sides: one({ kind: "closer", depth: second.depth, other: first.depth, truth, unit, scale, photo }),
      basis: "truth",
      bar: { range: unit, scale, unit: UNIT_SIGNS[unit], ends: [first.label, second.label] },
    };
  },

  "error-wipe"(look) {
    const pair = metricPair(look.scene);
    return pair && trueErrors(look, ...pair);
  },

  "model-wipe"(look) {
    const pair = metricPair(look.scene);
    return pair && depths(look, ...pair);
  },

  depth(look) {
    const { model } = look.scene;
    if (!model) return undefined;
    const subject = phrase(modelName(look.scene), model.aligned && model.inMetres && "aligned to the truth");
    return { ...(model.inMetres ? depths(look, model) : ownValues(look, model)), subject };
  },

  truth: (look) => look.scene.truth && depths(look, { depth: asStored(look.scene.truth.values) }),
  sensor: (look) => look.scene.frame.sensor && depths(look, { depth: asStored(look.scene.frame.sensor.depth) }),
  fused: (look) => look.scene.fusion && depths(look, { depth: asStored(look.scene.fusion.depth) }),

  "fusion-source": ({ scene: { fusion } }) =>
    fusion && {
      sides: one({ kind: "source", source: fusion.source }),
      keys: [
        { colour: FROM_SENSOR, label: "sensor" },
        { colour: FROM_PREDICTION, label: "prediction" },
      ],
    },

  cloud(look) {
    const { scene } = look;
    const depth = cloudDepth(scene);
    const colours = LAYERS[look.cloudColour](look) ?? LAYERS.photo(look) ?? LAYERS.depth(look);
    if (!depth || !colours) return undefined;
    // Every model of a frame turns about one point, so that flipping between them moves only what differs.
    const pivot = medianDepth(scene.models.find(({ inMetres }) => inMetres)?.depth ?? depth);
    const subject = phrase(
      modelName(scene),
      depth.shift && afterSteps(scene),
      !scene.model?.inMetres && shapeNote(scene),
    );
    return { ...colours, subject, cloud: { depth, pivot: pivot || 1, camera: cameraOf(scene, look.fieldOfView) } };
  },
};

/** Values with no unit have no shape in space until the detector has aligned them. */
function cloudDepth(scene: Scene): Depth | undefined {
  return scoredDepth(scene) ?? scene.diagnosis?.belief.depth;
}

export type Contents = Partial<Record<LayerId, Content>>;

export function buildContents(look: Look): Contents {
  return Object.fromEntries(LAYER_IDS.map((id) => [id, LAYERS[id](look)]));
}

const STAND_INS: readonly LayerId[] = [
  "masks",
  "predicted-error",
  "true-error",
  "depth",
  "truth",
  "cloud",
  "second-opinion",
  "true-classes",
  "photo",
];

/** A pane whose layer has nothing to show takes one that has and that no other pane shows, if there is one. */
export function resolveLayers(wanted: readonly LayerId[], contents: Contents): (LayerId | undefined)[] {
  const spare = STAND_INS.filter((id) => contents[id] && !wanted.includes(id));
  return wanted.map((id) => (contents[id] ? id : spare.shift()));
}
