import { type Command, CommanderError } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { isInputError } from "../depth/input-error.ts";
import { calibrateCommand } from "./commands/calibrate.ts";
import { convertCommand } from "./commands/convert.ts";
import { correctCommand } from "./commands/correct.ts";
import { detectCommand } from "./commands/detect.ts";
import { evaluateCommand } from "./commands/evaluate.ts";
import { fuseCommand } from "./commands/fuse.ts";
import { mergeCommand } from "./commands/merge.ts";
import { serveCommand } from "./commands/serve.ts";
import { siteCommand } from "./commands/site.ts";
import { ExitStatus } from "./exit-status.ts";
import { tell } from "./terminal.ts";

const COMMANDS = [
  evaluateCommand,
  detectCommand,
  correctCommand,
  calibrateCommand,
  fuseCommand,
  convertCommand,
  mergeCommand,
  siteCommand,
];

function createProgram(): Command {
  const program = serveCommand()
    .name("depth-inspector")
    .optionsGroup("Options:")
    .version(packageJson.version)
    .enablePositionalOptions()
    .exitOverride();
  for (const command of COMMANDS) program.addCommand(command().exitOverride());
  return program;
}

/** Runs one command line, and leaves its status in `process.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitStatus.done : ExitStatus.badInput;
  // A failed system call, such as a write to a full disk, names its path and its cause.
  if (isInputError(error) || (error instanceof Error && "syscall" in error)) {
    tell(`error: ${error.message}`);
    return ExitStatus.badInput;
  }
  tell(`Depth Inspector has a fault. Please report it.\n${error instanceof Error ? error.stack : error}`);
  return ExitStatus.internalFault;
}
