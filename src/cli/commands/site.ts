import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { builtPage } from "../../node/built-page.ts";
import { diskInput } from "../../node/disk.ts";
import { ENCODER_FILE } from "../../node/encoder-cache.ts";
import { findEncoder, SHIPPED_MODEL } from "../../node/open-detector.ts";
import { Outputs } from "../../node/outputs.ts";
import { MODEL_FILES } from "../../node/server.ts";
import { type ModelFlags, showDownload, withWeightsOptions } from "../model-options.ts";
import { overwriteOption } from "../options.ts";
import { tell } from "../terminal.ts";

export function siteCommand(): Command {
  const command = new Command("site")
    .description("write the page as a static site, with the weights and the photo encoder")
    .argument("<folder>", "where to write it")
    .addOption(overwriteOption());
  return withWeightsOptions(command).action(writeSite);
}

async function writeSite(folder: string, { model, encoder, overwrite }: ModelFlags & { overwrite?: boolean }) {
  const page = await diskInput(builtPage());
  const copies = [
    ...MODEL_FILES.map((name) => ({ from: join(model ?? SHIPPED_MODEL, name), to: join(folder, "weights", name) })),
    {
      from: await findEncoder({ model, encoder, onProgress: showDownload }),
      to: join(folder, "encoder", ENCODER_FILE),
    },
    ...page.files.map(({ path }) => ({ from: path, to: join(folder, path.slice(page.root.length)) })),
  ];
  const outputs = new Outputs({ inputs: copies.map(({ from }) => from), overwrite, folder });
  for (const { to } of copies) await outputs.check(to);
  for (const { from, to } of copies) await outputs.write(to, await readFile(from));
  tell(`Wrote the site to ${folder}. Any static web server can serve it.`);
}
