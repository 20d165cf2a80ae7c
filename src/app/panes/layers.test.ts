import { describe, expect, it } from "vitest";
import type { Plane } from "../../core/depth-map.ts";
import { IDENTITY } from "../../core/fit/calibration.ts";
import type { MapRole } from "../../dataset/frame.ts";
import type { Kind } from "../../dataset/options.ts";
import type { DetectionJob } from "../../pipeline/detect-request.ts";
import { DEFAULT_PLAN } from "../../pipeline/plan.ts";
import type { Detection } from "../../verdict/types.ts";
import { numbersOf } from "../../viewer/sample.ts";
import { planeOf } from "../../viewer/testing/planes.ts";
import type { Inspection } from "../state/inspection.ts";
import type { Look } from "./content.ts";
import { type DrawnVerdict, type FrameMaps, frameMaps } from "./frame-maps.ts";
import type { LayerId } from "./layer-names.ts";
import { buildContents, resolveLayers } from "./layers.ts";
import { autoRanges } from "./ranges.ts";
import { readoutsAt } from "./readout.ts";

const flat = (value: number) => planeOf(4, 3, () => value);
const POINT = { u: 0.375, v: 0.5 };
const PANES: LayerId[] = ["masks", "predicted-error", "true-error", "cloud"];

function map(role: MapRole, depth: Plane, kind: Kind = "metric") {
  const stored = { ...depth, type: "float32", values: depth.data } as const;
  return { role, path: role, depth, stored, reading: { kind, unit: 1, missing: [] }, assumptions: [] };
}

/** It believes that the truth is `ratio` times the depth. */
function detection(ratio: number): Detection {
  const field = { width: 4, height: 3, centre: flat(Math.log(ratio)).data, scale: flat(0.01).data };
  const evidence = { views: "one photo", partners: [], adapted: false, notes: [] } as const;
  return { field, secondOpinion: flat(3), evidence, milliseconds: 0 };
}

const frame = {
  name: "room",
  photo: { path: "photo", key: "", orientation: 1, photo: { width: 4, height: 3, rgb: new Uint8Array(36) } },
  predictions: [
    { ...map("prediction", flat(2)), model: "a" },
    { ...map("prediction", flat(4.2)), model: "b" },
  ],
  truth: map("truth", flat(3)),
  failures: [],
};

const calibrated = (line: object) => ({ ...DEFAULT_PLAN, models: { a: { calibration: { ...IDENTITY, ...line } } } });

function drawn(found: Detection): DrawnVerdict {
  const [centre, scale] = [found.field.centre, found.field.scale].map((data) => ({ ...flat(0), data }));
  return { verdict: { key: ["detection"], job: {} as DetectionJob, detection: found }, centre, scale };
}

function lookOf(change: Partial<Inspection> = {}, verdict: DrawnVerdict | null = drawn(detection(1.25))): Look {
  const threshold = { value: 0.15, unit: "metres" };
  const inspection = { loaded: frame, model: "a", plan: DEFAULT_PLAN, threshold, hasNetwork: true, ...change };
  const maps = frameMaps(inspection as Inspection, { drawn: verdict ?? undefined }) as FrameMaps;
  const style = {
    opacity: 1,
    cloudColour: "photo",
    fieldOfView: 60,
    light: POINT,
    clay: false,
    enlarge: false,
  } as const;
  return { ...style, maps, ranges: autoRanges(maps), errorUnit: "metres" };
}

function valueIn(look: Look, layer: LayerId, side = 0): number | undefined {
  const paint = buildContents(look)[layer]?.sides[side].paint;
  return paint && numbersOf(paint)?.at(POINT);
}

describe("layers", () => {
  it("keep predicted and true error apart, on one scale that no flip of the model moves", () => {
    const look = lookOf();
    const { "predicted-error": predicted, "true-error": actual } = buildContents(look);
    expect([valueIn(look, "predicted-error"), valueIn(look, "true-error")]).toEqual([expect.closeTo(-0.5), -1]);
    expect([predicted?.basis, actual?.basis]).toEqual(["detector", "truth"]);
    expect(predicted?.bar?.scale).toEqual({ map: "error", min: -1.5, max: 1.5 });
    expect(actual?.bar).toEqual(predicted?.bar);
    expect(lookOf({ model: "b" }, null).ranges).toEqual(look.ranges);
  });

  it("follow α at once, while the detector's estimate stays with the depth that it saw", () => {
    const look = lookOf({ plan: calibrated({ alpha: 1.5 }) });
    expect([valueIn(look, "true-error"), valueIn(look, "predicted-error")]).toEqual([0, expect.closeTo(-0.5)]);
  });

  it("say when a fit has pushed pixels out of range", () => {
    const keys = (beta: number) => buildContents(lookOf({ plan: calibrated({ beta }) })).depth?.keys;
    expect([keys(-1), keys(-2.5)]).toMatchObject([[], [{ label: "out of range" }]]);
  });

  it("show a correction before and after, and score the corrected depth", () => {
    const step = { iteration: 1, shift: flat(Math.log(1.25)).data, detection: detection(1), flagged: 0 };
    const look = lookOf({}, { ...drawn(step.detection), step, shift: flat(Math.log(1.25)) });
    expect([0, 1].map((side) => valueIn(look, "correction-wipe", side))).toEqual([2, expect.closeTo(2.5)]);
    expect(valueIn(look, "true-error")).toBeCloseTo(-0.5);
    expect(buildContents(look)["true-error"]).toMatchObject({ model: "a", subject: "after step 1" });
  });

  it("never put metres on values that have no unit", () => {
    const predictions = [
      {
        ...map(
          "prediction",
          planeOf(4, 3, (x) => 100 * x),
          "inverse",
        ),
        model: "a",
      },
    ];
    const look = lookOf({ loaded: { ...frame, predictions, truth: undefined } }, null);
    expect(buildContents(look).depth?.bar).toMatchObject({ unit: "", scale: { min: 300, max: 0 } });
    expect(buildContents(look).cloud).toBeUndefined();
    expect(readoutsAt(look, POINT)).toContainEqual({ label: "prediction", value: "100", note: "stored 100" });
  });

  it("stand in for those that the frame cannot fill", () => {
    const layers = (look: Look) => resolveLayers(PANES, buildContents(look), look.maps);
    expect(layers(lookOf({}, null))).toEqual(PANES);
    expect(layers(lookOf({ loaded: { ...frame, truth: undefined } }))).toEqual(PANES.with(2, "depth"));
    expect(layers(lookOf({ hasNetwork: false }, null))).toEqual(PANES.with(1, "depth"));
  });

  it("open on the depth itself, and on the risk where one photo gives no direction", () => {
    const opening = (map: "strong" | "weak") => {
      const found = detection(1);
      const look = lookOf({}, drawn({ ...found, evidence: { ...found.evidence, map } }));
      return resolveLayers([null, null, null, null], buildContents(look), look.maps);
    };
    expect(opening("strong")).toEqual(["masks", "depth", "risk", "true-error"]);
    expect(opening("weak")).toEqual(["masks", "depth", "predicted-error", "true-error"]);
  });
});
