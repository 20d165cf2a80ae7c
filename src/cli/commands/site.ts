// `site`: writes the page as a static site.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { SHIPPED_MODEL } from "../../node/open-detector.ts";
import { Outputs } from "../../node/outputs.ts";
import { MODEL_FILES } from "../../node/page-files.ts";
import { staticSite } from "../../node/static-site.ts";
import { detectorOptionsFrom, type ModelFlags, withWeightsOptions } from "../model-options.ts";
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
  const outputs = new Outputs({ inputs: [join(model ?? SHIPPED_MODEL, MODEL_FILES.manifest)], overwrite, folder });
  await outputs.check(join(folder, "index.html"));
  const site = await staticSite(detectorOptionsFrom({ model, encoder }));
  const files = new Map([...site].map(([path, content]) => [join(folder, path), content]));
  for (const path of files.keys()) await outputs.check(path);
  for (const [path, content] of files) await outputs.write(path, content);
  // These are named by their content, so an earlier site's would pile up.
  for (const within of ["assets", "weights", "encoder"].map((name) => join(folder, name)).filter(existsSync)) {
    const stale = readdirSync(within)
      .map((name) => join(within, name))
      .filter((path) => !files.has(path));
    for (const path of stale) await outputs.discard(path);
  }
  tell(`Wrote the site to ${folder}. Any static web server can serve it.`);
}
