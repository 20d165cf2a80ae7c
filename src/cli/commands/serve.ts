// The default command: serves the page, with the given paths open.
import { Command } from "commander";
import { formatCount } from "../../core/format-count.ts";
import { InputError, isInputError } from "../../core/input-error.ts";
import { diskInput, diskSource } from "../../node/disk.ts";
import { neededEncoder, SHIPPED_MODEL } from "../../node/open-detector.ts";
import { builtPage, MODEL_FILES } from "../../node/page-files.ts";
import { servedFiles } from "../../node/served-files.ts";
import { type Site, startServer } from "../../node/server.ts";
import { detectorOptionsFrom, type ModelFlags, withModelOptions } from "../model-options.ts";
import { wholeNumberBetween } from "../options.ts";
import { print, tell } from "../terminal.ts";

/** The browser keeps the page's settings by port, so the same one is tried first each time. */
const USUAL_PORT = 4747;

interface ServeFlags extends ModelFlags {
  readonly port?: number;
  readonly open: boolean;
}

export function serveCommand(): Command {
  const command = new Command()
    .description("Find where a depth map is wrong, correct it, and calibrate it. With no command, serves the page.")
    .argument("[paths...]", "files and folders to open in the page")
    .option(
      "--port <N>",
      `listen on this port (default: ${USUAL_PORT}, or else any free one)`,
      wholeNumberBetween(0, 65535),
    )
    .option("--no-open", "only print the page's URL")
    .helpCommand(true);
  return withModelOptions(command).action(serve);
}

async function serve(paths: string[], flags: ServeFlags): Promise<void> {
  const inputs = await Promise.all(paths.map((path) => diskInput(path)));
  const { files, withheld } = servedFiles(inputs);
  if (withheld.length > 0) {
    const links = `${formatCount(withheld.length, "link")} to hidden files, such as ${withheld[0]}`;
    tell(`Left out: ${links}. To open a hidden file or folder, name it by its own path.`);
  }
  if (flags.model !== undefined)
    for (const name of Object.values(MODEL_FILES)) await diskSource(`${flags.model}/${name}`);
  const site = { page: builtPage(), weights: flags.model ?? SHIPPED_MODEL, encoder: encoderFinder(flags), files };
  const { url: origin } = await listen(site, flags.port);
  const url = flags.backend ? `${origin}?backend=${flags.backend}` : origin;
  print(url);
  tell("The page is being served at that address, to this machine only. Ctrl+C stops it.");
  if (flags.open) await openBrowser(url);
  await site.encoder();
}

/** All requests share one download. After a failure the next one tries again, since the user may have fixed it. */
function encoderFinder({ model, encoder }: ModelFlags): Site["encoder"] {
  let finding: Promise<string | undefined> | undefined;
  return () => {
    finding ??= neededEncoder(detectorOptionsFrom({ model, encoder })).catch((error) => {
      tell(`${isInputError(error) ? error.message : error}\nUntil then, the page does all that needs only truth.`);
      finding = undefined;
      return undefined;
    });
    return finding;
  };
}

async function listen(site: Site, port?: number) {
  try {
    return await startServer(site, port ?? USUAL_PORT);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    if (port !== undefined) throw new InputError(`Port ${port} is in use. Name another with --port.`);
    return startServer(site, 0);
  }
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  await open(url).catch(() => tell("No browser could be started. Open the address yourself."));
}
