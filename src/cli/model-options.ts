// The flags that choose the network and where it runs.
import { type Command, Option } from "commander";
import type { DetectorOptions } from "../node/open-detector.ts";
import { showProgress, tell } from "./terminal.ts";

export interface ModelFlags {
  readonly model?: string;
  readonly encoder?: string;
  readonly backend?: string;
}

export function withWeightsOptions(command: Command): Command {
  return command
    .optionsGroup("The network:")
    .option("--model <folder>", "other weights")
    .option("--encoder <folder>", "holds the photo encoder's model.safetensors, in place of the download");
}

export function withModelOptions(command: Command): Command {
  return withWeightsOptions(command).addOption(
    new Option("--backend <name>", "force a backend").choices(["webgpu", "wasm"]),
  );
}

function showDownload(loaded: number, total: number): void {
  showProgress("Getting the photo encoder", loaded / 1e6, total / 1e6, " MB");
}

export function detectorOptionsFrom({ model, encoder, backend }: ModelFlags): DetectorOptions {
  return { model, encoder, backend, onProgress: showDownload, onNote: tell };
}
