import { expect, it } from "vitest";
import { sourceFromBytes } from "../formats/source.ts";
import { readSavedFit, type SavedFit, savedFitText } from "./saved-fit.ts";

const FIT: SavedFit = {
  alpha: 1.1,
  beta: -0.2,
  space: "depth",
  holds: "depth",
  fit: "robust",
  prediction: { kind: "metric", unit: 256, unitAssumed: false },
  frames: ["café/1"],
  adaptation: { detector: "abc", frames: 1, centre: [0.5, 1e-9], scale: [1] },
};
const TEXT = savedFitText(FIT);
const read = (bytes: Uint8Array) => readSavedFit(sourceFromBytes("fit.json", bytes));

it.each([
  ["as written", Buffer.from(TEXT)],
  ["with a byte order mark and CRLF", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`)],
  ["as UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
])("reads a fit %s", async (_, bytes) => {
  expect(await read(bytes)).toEqual(FIT);
});

it.each([
  [TEXT.slice(0, 50), /JSON/],
  ['{"fx": 500}', /formatVersion/],
  [TEXT.replace('"formatVersion": 1', '"formatVersion": 2'), /formatVersion/],
  [TEXT.replace('"alpha": 1.1', '"alpha": -1.1'), /alpha.*above 0/],
  [TEXT.replace('"beta": -0.2', '"beta": "-0,2"'), /beta/],
])("names the file and the cause of bad fit %#", async (text, cause) => {
  await expect(read(Buffer.from(text))).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(new RegExp(`^fit.json.*${cause.source}`)),
  });
});
