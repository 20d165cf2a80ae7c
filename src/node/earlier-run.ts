// What the last run into a folder learnt before its first frame. While no file has been touched, the next takes it over,
// so a run that has nothing to do decodes no file and loads no network.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { stampOf } from "./disk.ts";
import { hashData } from "./hashes.ts";
import { type DetectorOptions, SHIPPED_MODEL } from "./open-detector.ts";
import type { PairedSet } from "./open-set.ts";
import { outputPath, RECORDS } from "./outputs.ts";
import { writeWhole } from "./write-whole.ts";

export interface EarlierRun {
  /** The earlier run's answer under this name, or else that of `work`, which must be plain data. */
  recall<Answer>(name: string, work: () => Promise<Answer>): Promise<Answer>;
  /** A hash of plain data, in which each input's path counts with its file's stamp from before anything was decoded. */
  stamp(value: unknown): string;
  /** Keeps the answers for the next run. */
  save(): Promise<void>;
}

/** `asked` is all else that the answers depend on. */
export async function openEarlierRun(
  folder: string,
  { frames, photosOnly, models, plan, find }: PairedSet,
  { model = SHIPPED_MODEL, encoder, backend }: DetectorOptions,
  asked: unknown,
): Promise<EarlierRun> {
  const stamps = new Map<string, string | undefined>();
  const withStamp = (_: string, part: unknown) => {
    if (typeof part !== "string" || !find(part)) return part;
    if (!stamps.has(part)) stamps.set(part, stampOf(part));
    return `${part} ${stamps.get(part)}`;
  };
  const stamp = (value: unknown) => hashData(JSON.stringify(value, withStamp));
  // The answers have the shapes that this very build gave them.
  const program = [fileURLToPath(import.meta.url), ...filesIn(model), ...filesIn(encoder)].map(stampOf);
  const key = stamp([program, backend, frames, photosOnly, plan, asked]);

  // Several models have a folder each, and nothing else lies beside those.
  const path = join(models.length > 1 ? outputPath(folder, models[0], "") : folder, RECORDS, "start");
  const earlier = await readFile(path)
    .then(deserialize)
    .catch(() => undefined);
  const answers: Map<string, unknown> = earlier?.key === key ? earlier.answers : new Map();
  const known = answers.size;
  return {
    stamp,
    async recall<Answer>(name: string, work: () => Promise<Answer>) {
      if (!answers.has(name)) answers.set(name, await work());
      return answers.get(name) as Answer;
    },
    async save() {
      if (answers.size > known) await writeWhole(path, serialize({ key, answers }));
    },
  };
}

/** A folder of weights that cannot be read is reported when they are loaded. */
function filesIn(folder: string | undefined): string[] {
  try {
    return folder === undefined ? [] : readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
