// The table of commands, and the exit status that each kind of failure gets.
import { Command, CommanderError } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { isInputError } from "../core/input-error.ts";
import { GpuFailure } from "../network/webgpu-adapter.ts";
import { WriteError } from "../node/write-whole.ts";
import { ExitStatus, tell } from "./terminal.ts";

const COMMANDS = new Map<string, () => Promise<Command>>([
  ["evaluate", async () => (await import("./commands/evaluate.ts")).evaluateCommand()],
  ["detect", async () => (await import("./commands/detect.ts")).detectCommand()],
  ["correct", async () => (await import("./commands/correct.ts")).correctCommand()],
  ["calibrate", async () => (await import("./commands/calibrate.ts")).calibrateCommand()],
  ["fuse", async () => (await import("./commands/fuse.ts")).fuseCommand()],
  ["steady", async () => (await import("./commands/steady.ts")).steadyCommand()],
  ["convert", async () => (await import("./commands/convert.ts")).convertCommand()],
  ["merge", async () => (await import("./commands/merge.ts")).mergeCommand()],
  ["table", async () => (await import("./commands/table.ts")).tableCommand()],
  ["site", async () => (await import("./commands/site.ts")).siteCommand()],
]);

/** A command that is named is the only one loaded, since all of them take longer to load than a small set to score. */
async function createProgram([first]: readonly string[]): Promise<Command> {
  const named = COMMANDS.get(first);
  const program = named ? new Command() : (await import("./commands/serve.ts")).serveCommand();
  program
    .name("depth-inspector")
    .optionsGroup("Options:")
    .version(packageJson.version)
    .enablePositionalOptions()
    .exitOverride();
  for (const load of named ? [named] : COMMANDS.values()) program.addCommand((await load()).exitOverride());
  return program;
}

/** Runs one command line, and leaves its status in `process.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitStatus.done : ExitStatus.badInput;
  // A failed system call names its cause.
  const isMachines = error instanceof GpuFailure || error instanceof WriteError;
  if (isInputError(error) || isMachines || (error instanceof Error && "syscall" in error)) {
    tell(`error: ${error.message}`);
    return ExitStatus.badInput;
  }
  tell(`Depth Inspector has a fault. Please report it.\n${error instanceof Error ? error.stack : error}`);
  return ExitStatus.internalFault;
}
