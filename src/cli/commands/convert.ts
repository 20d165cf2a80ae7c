// `convert`: writes a depth file in another format.
import { Command, Option } from "commander";
import type { Plane } from "../../core/depth-map.ts";
import { InputError } from "../../core/input-error.ts";
import { FrameLoader } from "../../dataset/frame-loader.ts";
import { describeQuestion } from "../../dataset/loaded-frame.ts";
import { metadataPaths } from "../../dataset/pairing/contents.ts";
import { extensionOf } from "../../dataset/pairing/paths.ts";
import { reviewSet } from "../../dataset/review.ts";
import { describePng, type MapFile, type MapFileOptions, mapFile } from "../../export/map-file.ts";
import { MAP_FORMATS } from "../../export/map-formats.ts";
import { KeyNeeded, readStoredMap } from "../../formats/depth-file.ts";
import { encodePfm } from "../../formats/netpbm.ts";
import { encodeNpy } from "../../formats/npy.ts";
import { encodeNpz } from "../../formats/npz-writer.ts";
import { encodeStoredPng } from "../../formats/png-writer.ts";
import type { Source } from "../../formats/source.ts";
import type { StoredMap } from "../../formats/stored-map.ts";
import { diskSource, identityOf } from "../../node/disk.ts";
import { Outputs } from "../../node/outputs.ts";
import { madeMap } from "../../pipeline/made-map.ts";
import { type MadeMap, outputMap } from "../../pipeline/map-output.ts";
import { DEFAULT_PLAN } from "../../pipeline/plan.ts";
import { mapOptionsFrom, predictionOption } from "../frame-options.ts";
import { overwriteOption, positiveNumber, wholeNumber } from "../options.ts";
import { type OutputFlags, withOutputOptions } from "../output-options.ts";
import { tell } from "../terminal.ts";

interface Flags extends OutputFlags {
  readonly raw?: boolean;
  readonly rgb?: string;
  readonly key?: string;
  readonly truthUnit?: number;
  readonly predSource?: string;
  readonly frame?: number;
  readonly overwrite?: boolean;
}

const FORMATS = [...MAP_FORMATS, "npz", "pfm"] as const;
type Format = (typeof FORMATS)[number];

const READING_FLAGS = ["unit", "kind", "source", "missing", "reversed", "placement", "turn", "flip", "mask"] as const;

export function convertCommand(): Command {
  const meaning = (flags: string, help: string) => new Option(flags, help).conflicts("raw");
  const command = new Command("convert")
    .description("write a depth file in another format: floats in metres, or a 16-bit PNG in millimetres")
    .argument("<file>", "a depth file in any format that can be read")
    .argument("<out>", "a .npy, .npz, .pfm, .png, .exr or .tiff file")
    .addOption(
      new Option("--raw", "keep the stored values, and ask nothing about their meaning").conflicts([
        "outUnit",
        "outSize",
        "enlarge",
      ]),
    )
    .addOption(meaning("--rgb <file>", "the photo, for --enlarge"))
    .option("--key <name>", "the array or channel to take from a container")
    .option("--frame <N>", "the map to take from a stack, from 1", wholeNumber)
    .addOption(meaning("--truth-unit <N>", "as --pred-unit").argParser(positiveNumber).conflicts("predUnit"));
  for (const name of READING_FLAGS) command.addOption(predictionOption(name).conflicts("raw"));
  return withOutputOptions(command, "the format, for a name with none of those endings")
    .addOption(overwriteOption())
    .action(convert);
}

async function convert(file: string, out: string, flags: Flags): Promise<void> {
  const format = FORMATS.find((name) => name === extensionOf(out).replace(/^tif$/, "tiff")) ?? flags.format;
  if (!format) throw new InputError(`${out}: the output's name must end in .npy, .npz, .pfm, .png, .exr or .tiff.`);
  if (flags.format && flags.format !== format)
    tell(`${out}: Its ending decides, so --format ${flags.format} is not used.`);
  if (flags.enlarge && flags.rgb === undefined) throw new InputError("--enlarge needs the photo. Name it with --rgb.");
  const source = await diskSource(file);
  const metadata = extensionOf(file) === "raw" ? metadataPaths(source.path).find(identityOf) : undefined;
  const sidecar = metadata === undefined ? undefined : await diskSource(metadata);
  const outputs = new Outputs({ inputs: [file, flags.rgb ?? file], overwrite: flags.overwrite });
  await outputs.check(out);

  const index = flags.frame === undefined ? undefined : flags.frame - 1;
  const colours = flags.raw || flags.truthUnit ? undefined : flags.predSource === "carla" ? "packed" : "picture";
  const stored = await readStoredMap(source, { key: flags.key, index, sidecar, colours }).catch((error) => {
    throw error instanceof KeyNeeded ? new InputError(`${error.message} Pick one with --key.`) : error;
  });
  if (flags.raw) return outputs.write(out, storedFile(stored, format));
  const made = await readMeaning(source, sidecar, index, flags);
  const map = await outputMap(made, { longest: flags.outSize, enlarge: flags.enlarge });
  const { bytes, png } = planeFile(map, format, { inMetres: made.inMetres, unit: flags.outUnit });
  await outputs.write(out, bytes);
  if (png && !made.inMetres) tell(`${out}: ${describePng(png, false)}.`);
}

function planeFile(depth: Plane, format: Format, options: MapFileOptions): MapFile {
  if (format === "npz") return { bytes: encodeNpz({ depth }) };
  return format === "pfm" ? { bytes: encodePfm(depth) } : mapFile(depth, { ...options, format });
}

function storedFile(stored: StoredMap, format: Format): Uint8Array {
  if (format === "npy") return encodeNpy(stored);
  if (format === "npz") return encodeNpz({ depth: stored });
  if (format === "png") return encodeStoredPng(stored);
  return planeFile({ ...stored, data: Float32Array.from(stored.values) }, format, { inMetres: false }).bytes;
}

async function readMeaning(
  source: Source,
  sidecar: Source | undefined,
  index: number | undefined,
  flags: Flags,
): Promise<MadeMap> {
  const rgb = flags.rgb === undefined ? undefined : await diskSource(flags.rgb);
  const loader = new FrameLoader((path) => [source, sidecar, rgb].find((opened) => opened?.path === path));
  const file = { path: source.path, index, sidecar: sidecar?.path };
  const frame = { name: source.path, photo: rgb && { path: rgb.path }, predictions: [{ model: "", file }] };
  const [[asPrediction], [asTruth]] = [mapOptionsFrom(flags, "pred"), mapOptionsFrom(flags, "truth")];
  const options = { prediction: { ...asPrediction, ...asTruth, key: flags.key } };
  const { questions, assumptions } = await reviewSet(loader, [frame], options);
  if (questions.length > 0) throw new InputError(questions.map(describeQuestion).join("\n"));
  const loaded = await loader.loadWhole(frame, options);
  for (const { text } of assumptions) tell(`Assumed: ${text}.`);
  return madeMap(loaded, { frame, model: "", plan: DEFAULT_PLAN });
}
