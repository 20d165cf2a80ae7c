// The layers that a pane can show, and the colour ranges that they share.

export const LAYER_TITLES = {
  masks: "Photo with masks",
  risk: "Risk of error",
  "predicted-error": "Predicted error",
  "second-opinion": "Second opinion",
  "set-aside": "Points set aside",
  matches: "Matches between the views",
  seen: "Where the views see",
  disagreement: "Where the models disagree",
  consensus: "Models’ consensus",
  corrected: "Corrected depth",
  "correction-wipe": "Wipe: before and after",
  "true-error": "True error",
  "true-classes": "True classes",
  closer: "Which model is closer",
  "error-wipe": "Wipe: models’ true error",
  "model-wipe": "Wipe: models’ depth",
  depth: "Predicted depth",
  "enlarged-wipe": "Wipe: as given and enlarged",
  normals: "Normals",
  relit: "Relit",
  flying: "Flying pixels",
  truth: "True depth",
  sensor: "Sensor depth",
  fused: "Fused depth",
  "fusion-source": "Source of fused depth",
  flicker: "Where it flickers",
  steadied: "Steadied depth",
  photo: "Photo",
  cloud: "3D points",
} as const;

export type LayerId = keyof typeof LAYER_TITLES;
export const LAYER_IDS = Object.keys(LAYER_TITLES) as LayerId[];

export const CLOUD_COLOURS = {
  photo: "Photo",
  masks: "Predicted classes",
  risk: "Risk of error",
  "predicted-error": "Predicted error",
  "true-classes": "True classes",
  "true-error": "True error",
  depth: "Depth",
} as const satisfies Partial<Record<LayerId, string>>;

export type CloudColour = keyof typeof CLOUD_COLOURS;

/** Pictures of one quantity share one colour range. "values" are those of a prediction with no unit. */
export const RANGE_IDS = ["depth", "values", "metres", "percent"] as const;
export type RangeId = (typeof RANGE_IDS)[number];

export interface Range {
  readonly min: number;
  readonly max: number;
}

export const FIELD_OF_VIEW = { min: 5, max: 170 };
