// Each feature that the sweep times, as a command and as the same work through the API.
import { join } from "node:path";
import type * as Api from "../../src/index.ts";
import type { DataSet } from "../setup/data.ts";
import { OUT } from "../setup/folders.ts";

export interface Inputs extends Omit<DataSet, "label"> {
  /** The same predictions at 640×480. */
  readonly smallPred: string;
}

export interface Feature {
  readonly work: string;
  /** One by default. */
  readonly frames?: number;
  command(inputs: Inputs): string[];
  call(api: typeof Api, inputs: Inputs): Promise<unknown>;
}

type Flag = "rgb" | "pred" | "truth" | "sensor";
type Paths = Pick<Api.SetPaths, Flag>;

/** A feature that opens a set. `flags` and `plan` ask for the same. */
function onSet(
  work: string,
  pathsOf: (inputs: Inputs) => Paths,
  flags: string[],
  use: (set: Api.InspectedSet) => Promise<unknown>,
  plan: Partial<Api.Plan> = {},
): Feature {
  return {
    work,
    command: (inputs) => [
      ...flags,
      ...Object.entries(pathsOf(inputs)).flatMap(([flag, paths]) =>
        [paths].flat().flatMap((one) => [`--${flag}`, one]),
      ),
    ],
    async call({ inspect }, inputs) {
      const set = await inspect(pathsOf(inputs), plan, { backend: "wasm" });
      await use(set).finally(set.close);
    },
  };
}

function conversion(format: NonNullable<Api.MapFileOptions["format"]>, enlarge = false): Feature {
  const fileIn = (folder: string, ending = "npy") => join(folder, `00000.${ending}`);
  return {
    work: enlarge ? "`convert --enlarge`, from 640×480" : `\`convert\` to ${format.toUpperCase()}`,
    command: ({ rgb, pred, smallPred }) => [
      ...["convert", fileIn(enlarge ? smallPred : pred), fileIn(OUT, format)],
      ...(enlarge ? ["--enlarge", "--rgb", fileIn(rgb, "jpg")] : []),
    ],
    async call({ readFrames, enlargeToPhoto, mapFile }, { rgb, pred, smallPred }) {
      for await (const { photo, predictions } of readFrames(enlarge ? { rgb, pred: smallPred } : { pred })) {
        const [{ depth }] = predictions;
        await mapFile(photo ? enlargeToPhoto(depth, photo.photo, { inMetres: true }) : depth, {
          format,
          inMetres: true,
        });
      }
    },
  };
}

const judged = ({ rgb, pred }: Inputs) => ({ rgb, pred });
const scored = ({ pred, truth }: Inputs) => ({ pred, truth });
const whole = ({ rgb, pred, truth }: Inputs) => ({ rgb, pred, truth });
const sensed = ({ rgb, pred, truth }: Inputs) => ({ rgb, pred, sensor: truth });
const twoModels = ({ rgb, pred, truth }: Inputs) => ({ rgb, pred: [pred, truth] });

const DETECT = ["detect", "--backend", "wasm", "--out", OUT];
const CORRECT = ["correct", "--backend", "wasm", "--out", OUT];
const REPORT = ["--report", join(OUT, "report.html")];
const detectAll = (set: Api.InspectedSet) => set.detections();
const correctOne = (set: Api.InspectedSet) => set.correct(set.names[0]);
const protocol = { minDepth: 0.001, maxDepth: 1000, crop: "none", metrics: "all" } as const;

export const FEATURES: Record<string, Feature> = {
  detect: onSet("`detect`", judged, DETECT, detectAll),
  sensor: onSet("`detect --sensor`", sensed, DETECT, detectAll),
  models: onSet("`detect`, two models", twoModels, DETECT, detectAll),
  views: { ...onSet("`detect`, three views", judged, DETECT, detectAll), frames: 3 },
  "detect-report": onSet("`detect --truth --report`", whole, [...DETECT, ...REPORT], async (set) =>
    set.report(await set.detections()),
  ),
  correct: onSet("`correct`", judged, CORRECT, correctOne),
  mesh: onSet("`correct --mesh --normals`", judged, [...CORRECT, "--mesh", "--normals"], correctOne, {
    output: { mesh: true, normals: true },
  }),
  fuse: onSet("`fuse`", sensed, ["fuse", "--out", OUT], (set) => set.fuse(set.names[0])),
  steady: {
    ...onSet("`steady`, three frames", judged, ["steady", "--out", OUT], (set) => set.steady({ onFrame() {} })),
    frames: 3,
  },
  metrics: onSet("`evaluate --metrics all`", scored, ["evaluate", "--metrics", "all"], (set) => set.evaluate(), {
    protocol,
  }),
  report: onSet("`evaluate --report`", whole, ["evaluate", ...REPORT], (set) => set.report()),
  calibrate: {
    ...onSet("`calibrate --save`, three frames", scored, ["calibrate", "--save", join(OUT, "fit.json")], (set) =>
      set.calibrate(),
    ),
    frames: 3,
  },
  png: conversion("png"),
  exr: conversion("exr"),
  tiff: conversion("tiff"),
  npy: conversion("npy"),
  enlarge: conversion("npy", true),
};
