// What `detect` and `correct` do around the network, with a detector whose answers are known.
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { decode } from "fast-png";
import { unzipSync } from "fflate";
import Papa from "papaparse";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { savedFitText } from "../../calibration/saved-fit.ts";
import type { Plane } from "../../core/depth-map.ts";
import { FrameLoader } from "../../dataset/frame-loader.ts";
import { readStoredMap } from "../../formats/depth-file.ts";
import { encodeNpy } from "../../formats/npy.ts";
import { diskSource } from "../../node/disk.ts";
import { FULL_ABILITIES } from "../../verdict/abilities.ts";
import type { Detection, Detector, DetectRequest } from "../../verdict/types.ts";
import { run as runProgram } from "../program.ts";
import { floor, photoPng, roomFiles } from "../testing/room.ts";
import { runCli, tempFolder } from "../testing/run-cli.ts";

const requests: DetectRequest[] = [];
let weights: string;
let weightsFolder: string;
let openings: number;
let moves: boolean;
let gathers: boolean;
let trust = 1;
let opinion: Plane | undefined;
let meanwhile: (() => Promise<unknown>) | undefined;
let alignment: Detection["alignment"];
let centre: Float32Array;
let spread: Float32Array;

const fill = (value: number) => new Float32Array(12).fill(value);

/** By default it holds every prediction to be 25 % too far, on a grid smaller than the maps. */
function judge(request: DetectRequest): Detection {
  // The command takes its maps back for the next frame.
  requests.push(structuredClone(request));
  return {
    field: { width: 4, height: 3, centre, scale: spread },
    scale: { low: 0.8, likeliest: 1.02, high: 1.3, restsOn: "one photo" },
    secondOpinion: { width: 4, height: 3, data: fill(3) },
    evidence: { views: "one photo", partners: [], notes: [], adapted: false },
    alignment,
    milliseconds: 0,
  };
}

vi.mock("../../node/open-detector.ts", () => ({
  get SHIPPED_MODEL() {
    return weightsFolder;
  },
  openDetector: async (): Promise<Detector> => ({
    get id() {
      openings++;
      return weights;
    },
    abilities: { ...FULL_ABILITIES, gathers },
    secondOpinion: async () => opinion,
    async detect(request) {
      const other = request.view.name === "room/b" ? meanwhile : undefined;
      if (other) meanwhile = undefined;
      await other?.();
      return judge(request);
    },
    async *correct(request) {
      const detection = judge(request);
      yield { iteration: 0, shift: fill(0), detection, flagged: 0 };
      if (moves) yield { iteration: 1, shift: detection.field.centre, detection, flagged: 0 };
    },
    adapt: async () => ({ detector: weights, frames: 3, centre: [trust, 0], scale: [1] }),
    dispose() {},
  }),
}));

beforeEach(() => {
  opinion = alignment = undefined;
  // These photos are all alike, so with partners a change to one frame would reach the others.
  gathers = false;
  [weights, moves, centre, spread] = ["first", true, fill(Math.log(0.8)), fill(0.01)];
});

function openRoom(changes: Record<string, Uint8Array | string> = {}) {
  const at = tempFolder({ ...roomFiles({ "room/a": 1.25, "room/b": 1.25, "room/c": 1 }), ...changes });
  weightsFolder = tempFolder({ weights: "" });
  const run = async (command: string, ...flags: string[]) => {
    // Real weights change only with their file.
    const [file, state] = [`${weightsFolder}/weights`, JSON.stringify([weights, gathers, opinion])];
    if (readFileSync(file, "utf8") !== state) writeFileSync(file, state);
    requests.length = openings = 0;
    const result = await runCli([
      command,
      "--rgb",
      `${at}/rgb`,
      "--pred",
      `${at}/pred`,
      "--out",
      `${at}/out`,
      ...flags,
    ]);
    return { ...result, judged: requests.map(({ view }) => view.name) };
  };
  const read = async (name: string, key?: string) => readStoredMap(await diskSource(`${at}/out/${name}`), { key });
  return { at, run, read, truth: ["--truth", `${at}/truth`] };
}

test("detect writes the three maps and the overlay, with NaN where the prediction is missing", async () => {
  const holed = encodeNpy(floor((depth, pixel) => (pixel === 1 ? Number.NaN : depth)));
  const { at, run, read } = openRoom({ "pred/room/a.npy": holed });
  expect(await run("detect")).toMatchObject({ status: 0, stdout: expect.stringContaining("100.0 % too far") });
  for (const [key, first] of Object.entries({ under: 0, over: 1, error: 4.75 * 0.2 })) {
    const { width, height, values } = await read("room/a.npz", key);
    expect([width, height, values[0], values[1]]).toEqual([16, 12, expect.closeTo(first, 5), Number.NaN]);
  }
  expect(decode(readFileSync(`${at}/out/room/a.png`))).toMatchObject({ width: 32, height: 24 });
});

test.each([
  ["right", 0, 0, 0.001],
  ["under", 1, 0.3, 0.01],
  ["over", 2, -0.3, 0.01],
  ["doubtful", 4, 0, 1],
  ["cannotTell", 5, 0, 0.02],
])("the class %s has the code %i in the file, and its share in the JSON", async (name, code, mean, scale) => {
  [centre, spread] = [fill(mean), fill(scale)];
  const flat = encodeNpy(floor((_, pixel) => (pixel === 1 ? Number.NaN : 4)));
  const { at, run, read } = openRoom({ "pred/room/a.npy": flat });
  const { frames } = JSON.parse((await run("detect", "--json", "--csv", `${at}/rows.csv`)).stdout);
  const { type, values } = await read("room/a.npz", "classes");
  expect([type, values[0], values[1]]).toEqual(["uint8", code, 3]);
  expect(frames[0].shares).toEqual({ under: 0, over: 0, doubtful: 0, cannotTell: 0, right: 0, [name]: 1 });
  expect(Object.keys(frames[0].flagged)).toEqual(["under", "over"]);
  expect(readFileSync(`${at}/rows.csv`, "utf8")).toContain("model,doubtful,cannotTell,likelyRight,scaleLow,scaleHigh");
});

test("the scale is one statement with an interval, and no unflagged pixel is called correct", async () => {
  const { run } = openRoom();
  const statement = "0.8 to 1.3 times the true distance; one photo cannot confirm it";
  const { stdout } = await run("detect");
  expect(stdout).toContain(statement);
  expect(stdout).toMatch(/doubtful.*likely right.*cannot tell/);
  expect(stdout).not.toMatch(/\bcorrect\b/);
  const { model, frames } = JSON.parse((await run("detect", "--json")).stdout);
  expect([model, frames[0].scale]).toMatchObject(["pred", { low: 0.8, high: 1.3, statement }]);
});

test("correct writes each format, and leaves no map in the one before", async () => {
  const { at, run, read } = openRoom();
  for (const [format, first] of Object.entries({ exr: 4.75, png: 4750, tiff: 4.75, npy: 4.75 })) {
    await run("correct", "--format", format);
    expect(readdirSync(`${at}/out/room`)).toEqual(["a", "b", "c"].map((name) => `${name}.${format}`));
    expect((await read(`room/a.${format}`)).values[0]).toBeCloseTo(first, 4);
  }
});

test("a relative map's PNG fills its range, and the note beside it gives the values back", async () => {
  const { at, run, read } = openRoom();
  [moves, alignment] = [false, { space: "depth", alpha: 1, beta: 0, near: 0.1, far: 100 }];
  await run("correct", "--format", "png", "--pred-kind", "relative");
  const { values } = await read("room/c.png");
  const { unit, offset } = JSON.parse(readFileSync(`${at}/out/room/c.json`, "utf8")).png;
  expect([values[0], values.at(-1), offset, offset + 65_535 / unit]).toEqual([65_535, 0, 2, expect.closeTo(4.75)]);
});

test("the overlay and a corrected PNG have one name, and neither replaces the other unasked", async () => {
  const { at, run } = openRoom();
  await run("detect");
  const overlay = readFileSync(`${at}/out/room/a.png`);
  await run("correct");
  expect(await run("correct", "--format", "png")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("detect wrote this"),
  });
  expect([readFileSync(`${at}/out/room/a.png`), existsSync(`${at}/out/room/a.npy`)]).toEqual([overlay, true]);
});

test("correct enlarges to the photo on request, and its mesh and normals go when they are no longer asked for", async () => {
  const { at, run, read } = openRoom();
  const filesOfA = () => readdirSync(`${at}/out/room`).filter((name) => name.startsWith("a."));
  await run("correct", "--enlarge", "--mesh", "--normals");
  const { width, height, values } = await read("room/a.npy");
  // Row 11 of 24 lies at 5.25 of the floor's 12, and the correction has taken out the factor of 1.25.
  expect([width, height, values[11 * 32 + 9]]).toEqual([32, 24, expect.closeTo(4.75 - 5.25 / 4, 3)]);
  expect(filesOfA()).toEqual(["a.glb", "a.normals.png", "a.npy"]);
  await run("correct");
  expect(filesOfA()).toEqual(["a.npy"]);
});

test("--out-size bounds every map and picture, and changes no figure", async () => {
  const { at, run, read, truth } = openRoom();
  const whole = await run("detect", "--json", ...truth);
  expect((await run("detect", "--json", ...truth, "--out-size", "8")).stdout).toBe(whole.stdout);
  await run("correct", "--out-size", "8");
  const maps = [await read("room/a.npz", "error"), await read("room/a.npz", "classes"), await read("room/a.npy")];
  for (const map of [...maps, decode(readFileSync(`${at}/out/room/a.png`))]) {
    expect([map.width, map.height]).toEqual([8, 6]);
  }
});

test("each file of a verdict names its model", async () => {
  const { at } = openRoom({ "midas/room/a.npy": encodeNpy(floor()) });
  const named = ["--rgb", `${at}/rgb`, "--pred", `${at}/midas`, "--out", `${at}/out`, "--shape-only"];
  await runCli(["detect", ...named, "--csv", `${at}/rows.csv`]);
  await runCli(["correct", ...named]);
  const [headings, cells] = Papa.parse<string[]>(readFileSync(`${at}/rows.csv`, "utf8")).data;
  const { "model.npy": text } = unzipSync(readFileSync(`${at}/out/room/a.npz`));
  expect(cells[headings.indexOf("model")]).toBe("midas");
  expect(Buffer.from(text).toString().replaceAll("\0", "")).toMatch(/\nmidas$/);
  expect(JSON.parse(readFileSync(`${at}/out/room/a.json`, "utf8")).model).toBe("midas");
});

test("a correction that nothing supports says so, names what would help, and changes no value", async () => {
  moves = false;
  const { run, read } = openRoom();
  for (const _ of ["run", "resumed"]) {
    expect((await run("correct")).stdout).toMatch(
      /3 of 3 maps were written uncorrected\. Nothing was moved.*add a photo/,
    );
  }
  expect((await read("room/c.npy")).values).toEqual(floor().data);
  expect(JSON.parse((await run("correct", "--json")).stdout).frames[0].unmoved).toContain("Nothing was moved");
});

test.each(["detect", "correct"])("a frame that a rerun of %s skips keeps no old output", async (command) => {
  const { at, run } = openRoom();
  await run(command);
  writeFileSync(`${at}/pred/room/a.npy`, encodeNpy(floor()).slice(0, 200));
  writeFileSync(`${at}/pred/room/b.npy`, "no array at all");
  expect((await run(command)).status).toBe(1);
  expect(readdirSync(`${at}/out/room`).map((name) => name[0])).toEqual(command === "detect" ? ["c", "c"] : ["c"]);
});

test.each([
  ["rgb/room/a.png", "is damaged"],
  ["rgb/room/a.png", "is gone"],
  ["pred/room/a.npy", "is gone"],
])("nor does a frame whose %s %s", async (path, fault) => {
  const { at, run } = openRoom();
  await run("correct");
  if (fault === "is gone") rmSync(`${at}/${path}`);
  else writeFileSync(`${at}/${path}`, "no picture at all");
  await run("correct");
  expect(readdirSync(`${at}/out/room`)).toEqual(["b.npy", "c.npy"]);
});

test("a frame that a run was merely not asked for keeps its output", async () => {
  const { at, run } = openRoom();
  await run("correct");
  await run("correct", "--rgb", `${at}/rgb/room/b.png`);
  expect(readdirSync(`${at}/out/room`)).toEqual(["a.npy", "b.npy", "c.npy"]);
});

test("runs with different options do not mix in one folder", async () => {
  const { at, run } = openRoom();
  const written = () => readdirSync(`${at}/out/room`).filter((name) => name.endsWith(".npz"));
  await run("detect");
  await run("correct");
  expect((await run("detect", "--threshold", "0.3", "--shard", "1/3")).stderr).toContain("Removed 6 files");
  expect(written()).toEqual(["a.npz"]);
  await run("detect", "--threshold", "0.3", "--shard", "2/3");
  expect(written()).toEqual(["a.npz", "b.npz"]);
  expect(existsSync(`${at}/out/room/c.npy`), "the other command's output").toBe(true);
});

test("another model's maps of the same photos do not mix in either", async () => {
  const { at, run } = openRoom({ "other/room/a.npy": encodeNpy(floor()) });
  await run("detect");
  const other = await runCli(["detect", "--rgb", `${at}/rgb`, "--pred", `${at}/other`, "--out", `${at}/out`]);
  expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining("other options") });
  await run("detect", "--pred-unit", "2", "--shard", "1/3");
  expect(readdirSync(`${at}/out/room`)).toEqual(["a.npz", "a.png"]);
});

test("a run that meets another with other options in its folder does not end as if all were well", async () => {
  const { at, run } = openRoom();
  const files = ["--rgb", `${at}/rgb`, "--pred", `${at}/pred`, "--out", `${at}/out`];
  meanwhile = () => runProgram(["detect", ...files, "--threshold", "0.3", "--shard", "1/3"]);
  expect(await run("detect")).toMatchObject({ status: 2, stderr: expect.stringContaining("the folder is mixed") });
});

test("with no photos, the message names the flag", async () => {
  const { at } = openRoom();
  const { status, stderr } = await runCli(["detect", "--pred", `${at}/pred`, "--out", `${at}/out`]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: Name the photos with --rgb/)]);
});

test("frames may be added to a folder one by one, but under other options only with --overwrite", async () => {
  const { at } = openRoom();
  const one = (name: string, ...flags: string[]) => {
    const files = ["--rgb", `${at}/rgb/room/${name}.png`, "--pred", `${at}/pred/room/${name}.npy`];
    return runCli(["detect", ...files, "--out", `${at}/out`, ...flags]);
  };
  const written = () => readdirSync(`${at}/out`).filter((name) => name.endsWith(".npz"));
  for (const name of "ab") await one(name);
  expect(await one("c", "--threshold", "0.3")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/other options/),
  });
  expect(written()).toEqual(["a.npz", "b.npz"]);
  writeFileSync(`${at}/out/b.npz`, "edited by the user");
  await one("c", "--threshold", "0.3", "--overwrite");
  expect(written()).toEqual(["b.npz", "c.npz"]);
});

test("truth adds scores, and neither good nor bad truth changes the outputs", async () => {
  const { at, run, truth } = openRoom();
  const written = () => ["a.npz", "a.png"].map((name) => readFileSync(`${at}/out/room/${name}`));
  await run("detect");
  const without = written();
  const { scores, frames } = JSON.parse((await run("detect", "--json", ...truth)).stdout);
  expect(frames[2].predictedAbsRel).toBeCloseTo(0.25, 2);
  expect(scores).toMatchObject({ over: { precision: 2 / 3, recall: 1, f1: 0.8 }, flagged: 1 });
  expect(written()).toEqual(without);

  rmSync(`${at}/out`, { recursive: true });
  writeFileSync(`${at}/truth/room/a.png`, "cut");
  for (const _ of ["run", "resumed"]) expect((await run("detect", ...truth)).status).toBe(1);
  expect(written()).toEqual(without);
});

test("correct writes metres, and prints the metrics before and after", async () => {
  const { at, run, read, truth } = openRoom();
  const { stdout } = await run("correct", ...truth);
  expect(stdout).toMatch(/before +0\.167.*\nafter +0\.067.*AbsRel rose in 1 frame/s);
  expect((await read("room/a.npy")).values[0]).toBeCloseTo(4.75, 5);
  expect(readdirSync(`${at}/out/room`)).toEqual(["a.npy", "b.npy", "c.npy"]);
});

test("a run resumes, but only for the same inputs, weights and options", async () => {
  const { at, run, truth } = openRoom();
  const first = await run("detect", ...truth);
  expect(await run("detect", ...truth)).toMatchObject({ judged: [], stdout: first.stdout });
  rmSync(`${at}/out/room/a.png`);
  writeFileSync(`${at}/pred/room/c.npy`, encodeNpy(floor((depth) => depth + 0.5)));
  expect((await run("detect", ...truth)).judged).toEqual(["room/a", "room/c"]);
  weights = "second";
  expect((await run("detect", ...truth)).judged).toHaveLength(3);
  expect((await run("detect", ...truth, "--threshold", "0.3")).judged).toHaveLength(3);
});

test.each(["detect", "correct"])("a %s with nothing to do decodes no file and loads no network", async (command) => {
  const { at, run, truth } = openRoom();
  const first = await run(command, "--json", ...truth);
  expect(openings).toBeGreaterThan(0);
  const load = vi.spyOn(FrameLoader.prototype, "load");
  onTestFinished(() => load.mockRestore());
  const again = await run(command, "--json", ...truth);
  expect(again).toMatchObject({ status: 0, judged: [], stdout: first.stdout });
  expect(again.stderr).toContain(first.stderr);
  expect([openings, load.mock.calls.length]).toEqual([0, 0]);

  // A new date alone changes nothing, and an old date hides nothing.
  const changed = `${at}/pred/room/b.npy`;
  utimesSync(changed, 1, 1);
  expect(await run(command, "--json", ...truth)).toMatchObject({ judged: [], stdout: first.stdout });
  for (const added of [0.25, 0.5]) {
    writeFileSync(changed, encodeNpy(floor((depth) => depth + added)));
    utimesSync(changed, 1, 1);
    expect((await run(command, "--json", ...truth)).judged).toEqual(["room/b"]);
  }
  writeFileSync(`${at}/truth/room/a.png`, readFileSync(`${at}/truth/room/a.png`).subarray(0, 60));
  expect((await run(command, "--json", ...truth)).status).toBe(1);
});

test.each(["detect", "correct"])("the shards of %s merge into one run's result", async (command) => {
  const { at, run, truth } = openRoom();
  const whole = await run(command, "--json", ...truth);
  rmSync(`${at}/out`, { recursive: true });
  for (const [k, judged] of [["room/a", "room/c"], ["room/b"]].entries()) {
    const shard = await run(command, "--json", ...truth, "--shard", `${k + 1}/2`);
    expect(shard.judged).toEqual(judged);
    writeFileSync(`${at}/${k}.json`, shard.stdout);
  }
  expect((await runCli(["merge", `${at}/1.json`, `${at}/0.json`])).stdout).toBe(whole.stdout);
});

test("it refuses, before any work, to write over an input or a file that is not its own", async () => {
  const { at, run } = openRoom({ "out/room/c.png": "mine" });
  expect(await run("detect")).toMatchObject({ status: 2, judged: [], stderr: expect.stringContaining("c.png") });
  expect(await run("detect", "--out", `${at}/rgb`, "--overwrite")).toMatchObject({ status: 2, judged: [] });
  expect(readFileSync(`${at}/out/room/c.png`, "utf8")).toBe("mine");
  expect((await run("detect", "--overwrite")).status).toBe(0);
});

test("inverse depth is judged by its shape, in percent, and the outputs say so", async () => {
  const { at, run, read } = openRoom();
  const inverse = ["--pred-kind", "inverse"];
  expect(await run("detect", ...inverse, "--threshold", "0.2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--threshold-percent"),
  });
  const { mode, threshold } = JSON.parse((await run("detect", ...inverse, "--json")).stdout);
  expect([mode, threshold, requests[0].shapeOnly]).toEqual(["shape-only", { value: 5, unit: "percent" }, "inverse"]);
  expect((await read("room/a.npz", "error")).values[0]).toBeCloseTo(20, 4);

  await run("correct", ...inverse);
  const note = `${at}/out/room/a.json`;
  expect(JSON.parse(readFileSync(note, "utf8"))).toMatchObject({ mode: "shape-only", predictionKind: "inverse" });
  await run("correct");
  expect(existsSync(note)).toBe(false);
});

test("outdoor depth is judged in metres, with no flag", async () => {
  const { run } = openRoom(roomFiles({ "room/a": 20, "room/b": 20, "room/c": 20 }));
  expect((await run("detect")).status).toBe(0);
  expect(requests[0].shapeOnly).toBeUndefined();
});

test("a saved fit is applied first and recorded, and only with the weights that it was made for", async () => {
  const adaptation = { detector: "first", frames: 1, centre: [1], scale: [2] };
  const prediction = { kind: "metric", unit: 1, unitAssumed: true } as const;
  const line = { alpha: 0.5, beta: 1, space: "depth", holds: "depth" } as const;
  const { at, run, read } = openRoom({
    "fit.json": savedFitText({ ...line, fit: "robust", prediction, frames: [], adaptation }),
  });
  await run("correct", "--adapt", `${at}/fit.json`);
  expect(requests[0].adaptation).toEqual(adaptation);
  expect((await read("room/c.npy")).values[0]).toBeCloseTo((0.5 * 4.75 + 1) * 0.8, 5);
  expect(JSON.parse(readFileSync(`${at}/out/room/c.json`, "utf8"))).toMatchObject({ alpha: 0.5, beta: 1 });
  weights = "second";
  expect((await run("correct", "--adapt", `${at}/fit.json`)).stderr).toContain("other weights");
});

test.each([
  [1, "only α and β apply", undefined],
  [0.5, "holds the detector's fit", { detector: "first", frames: 3, centre: [0.5, 0], scale: [1] }],
])("an adaptation is saved only if it changes something (a weight of %d)", async (weight, sentence, saved) => {
  trust = weight;
  const { at, truth } = openRoom();
  const files = ["--rgb", `${at}/rgb`, "--pred", `${at}/pred`, ...truth];
  expect((await runCli(["calibrate", ...files, "--save", `${at}/fit.json`])).stderr).toContain(sentence);
  expect(JSON.parse(readFileSync(`${at}/fit.json`, "utf8")).adaptation).toEqual(saved);
});

test("a saved fit gives the same verdicts under any alignment of the scores", async () => {
  const { at, run, truth } = openRoom();
  await runCli(["calibrate", "--pred", `${at}/pred`, ...truth, "--fit", "median", "--save", `${at}/fit.json`]);
  const written = async (align: string) => {
    rmSync(`${at}/out`, { recursive: true, force: true });
    await run("detect", "--adapt", `${at}/fit.json`, ...truth, "--align", align);
    expect([requests[0].shapeOnly, requests[0].view.prediction.data[0]]).toEqual([undefined, expect.closeTo(4.75, 0)]);
    return readFileSync(`${at}/out/room/a.npz`);
  };
  expect(await written("affine")).toEqual(await written("none"));
});

test("a fit for inverse depth is refused on a metric map, by the photo or by the sensor", async () => {
  const line = { alpha: 1, beta: 0, space: "inverse", holds: "inverse", fit: "robust", frames: [] } as const;
  const inverse = Object.fromEntries(
    [..."abc"].map((name) => [`inverse/room/${name}.npy`, encodeNpy(floor((z) => 1 / z))]),
  );
  const fit = savedFitText({ ...line, prediction: { kind: "inverse", unit: 1, unitAssumed: false } });
  const { at } = openRoom({ "fit.json": fit, ...inverse });
  opinion = floor();
  for (const [command, ...witness] of [
    ["correct", `--rgb=${at}/rgb`],
    ["fuse", `--sensor=${at}/truth`, "--sensor-flip=none"],
  ]) {
    const run = (pred: string, ...flags: string[]) =>
      runCli([
        command,
        ...witness,
        "--pred",
        `${at}/${pred}`,
        "--adapt",
        `${at}/fit.json`,
        "--out",
        tempFolder(),
        ...flags,
      ]);
    expect(await run("pred")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/swaps near and far.*--pred-kind inverse/),
    });
    expect((await run("inverse")).status).toBe(0);
    if (command === "correct") expect((await run("pred", "--pred-kind", "inverse")).status).toBe(0);
  }
});

test("weights that do not gather get partners by pose from all the photos, whatever the shard, and a bad one is passed over", async () => {
  const camera = (x: number) => ({
    ...{ width: 32, height: 24, fx: 30, fy: 30, cx: 15.5, cy: 11.5 },
    pose: [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
  });
  const cameras = { "room/a": camera(0), "room/b": camera(0.18), "room/c": camera(0.02), "room/d": camera(0.3) };
  const { at, run } = openRoom({ "cameras.json": JSON.stringify(cameras), "rgb/room/d.png": photoPng(9) });
  const partners = async (...flags: string[]) => {
    await run("detect", "--shard", "1/3", ...flags);
    return requests[0].partners?.map(({ name }) => name);
  };
  const posed = ["--cameras", `${at}/cameras.json`];
  expect(await partners()).toEqual([]);
  expect(await partners(...posed)).toEqual(["room/b"]);
  expect(await partners(...posed, "--views", "3")).toEqual(["room/b", "room/d"]);
  expect(await partners(...posed, "--views", "1")).toEqual([]);
  writeFileSync(`${at}/rgb/room/b.png`, "cut");
  expect(await partners(...posed)).toEqual(["room/d"]);
});

test("a named partner is used with no cameras", async () => {
  const { at, run } = openRoom(Object.fromEntries([..."abc"].map((name) => [`right/room/${name}.png`, photoPng(50)])));
  await run("detect", "--second-rgb", `${at}/right`);
  expect(requests.map(({ partners }) => partners?.[0].photo.rgb[0])).toEqual([50, 50, 50]);
  await run("detect", "--second-rgb", `${at}/right`, "--views", "3");
  expect(requests[0].partners?.map(({ photo }) => photo.rgb[0])).toEqual([50, 1]);
});

test("the default weights get the photos around each frame, without their predictions, and how many to use", async () => {
  gathers = true;
  const { run } = openRoom();
  const offered = async (...flags: string[]) => {
    await run("detect", ...flags);
    const { partners = [], mostPartners } = requests[0];
    return [partners.map(({ name, prediction }) => prediction ?? name).sort(), mostPartners];
  };
  expect(await offered()).toEqual([["room/b", "room/c"], 4]);
  expect(await offered("--views", "2")).toEqual([["room/b", "room/c"], 1]);
  expect(await offered("--views", "1")).toEqual([[], 0]);
});

test("weights that take no measured depth refuse a sensor, and do not ignore it", async () => {
  const { at, run } = openRoom();
  expect(await run("detect", "--sensor", `${at}/truth`)).toMatchObject({ status: 2, judged: [] });
});

test("a model that lacks a frame skips it, and the others do not", async () => {
  const { at, run } = openRoom({ "other/room/a.npy": encodeNpy(floor()) });
  const { status, stdout } = await run("detect", "--pred", `${at}/other`, "--json");
  const { models } = JSON.parse(stdout);
  expect([status, models[0].frames.length, models[1].frames.length, models[1].skipped.length]).toEqual([1, 3, 1, 2]);
});
