// The flags that say how maps are written, and their part of the plan.
import { type Command, Option } from "commander";
import { InputError } from "../core/input-error.ts";
import { MAP_FORMATS, type MapFormat } from "../export/map-formats.ts";
import type { Plan } from "../pipeline/plan.ts";
import { positiveNumber, wholeNumberBetween } from "./options.ts";

export interface OutputFlags {
  readonly format?: MapFormat;
  readonly outUnit?: number;
  readonly outSize?: number;
  readonly enlarge?: boolean;
  readonly mesh?: boolean;
  readonly normals?: boolean;
}

export function outSizeOption(): Option {
  const help = "write no map with a side of more than N pixels";
  return new Option("--out-size <N>", help).argParser(wholeNumberBetween(1, 65_535));
}

export function withOutputOptions(command: Command, format = "the maps' format (default: npy)"): Command {
  const unit = "a PNG's stored values per metre (default: 1000; a relative map fills the PNG's range)";
  return command
    .addOption(new Option("--format <name>", format).choices(MAP_FORMATS))
    .addOption(new Option("--out-unit <N>", unit).argParser(positiveNumber))
    .option("--enlarge", "give each map its photo's size and edges, and take out the bands of 8 bits")
    .addOption(outSizeOption());
}

/** Undefined where nothing was asked for, so that the plan, and with it the record of each output, is the plain one. */
export function outputFrom(flags: OutputFlags): Plan["output"] {
  const { format, outUnit: unit, outSize: longest, enlarge, mesh, normals } = flags;
  if (unit !== undefined && format !== "png")
    throw new InputError("--out-unit is for a PNG, which --format png writes.");
  const output = { format: format === "npy" ? undefined : format, unit, longest, enlarge, mesh, normals };
  return Object.values(output).some((value) => value !== undefined) ? output : undefined;
}
