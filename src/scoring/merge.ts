// Joins the shards of a run, and refuses those that do not belong together.
import { InputError } from "../core/input-error.ts";
import type { Evaluation, Results, Row } from "./results.ts";

export interface ShardFile {
  readonly path: string;
  readonly results: Results;
}

/** The same for files that hold a run for each of several models. */
export function mergeRuns(files: readonly { path: string; runs: readonly Results[] }[]): Results[] {
  const [first] = files;
  const odd = files.find(({ runs }) => runs.length !== first.runs.length);
  if (odd) throw new InputError(`${odd.path}: This shard is from another run. It has other models than ${first.path}.`);
  return first.runs.map((_, k) => mergeShards(files.map(({ path, runs }) => ({ path, results: runs[k] }))));
}

/** The result of one whole run, from all of its shards in any order. */
export function mergeShards(files: readonly ShardFile[]): Results {
  checkSameRun(files);
  checkShards(files);
  const parts = files.map(({ results }) => results);
  const [first] = parts;
  const run = {
    shard: undefined,
    skipped: inOrder(parts.map(({ skipped }) => skipped)),
  };
  // The check above has shown that every part is of the first one's command.
  if (first.command === "evaluate") {
    const framesOf = (i: number) => inOrder((parts as Evaluation[]).map(({ models }) => models[i].frames));
    const outside = first.outside && inOrder((parts as Evaluation[]).map((part) => part.outside ?? []));
    return { ...first, ...run, outside, models: first.models.map((model, i) => ({ ...model, frames: framesOf(i) })) };
  }
  return Object.assign({}, first, run, { frames: inOrder(parts.map(doneRows)) });
}

function inOrder<Item extends Row>(parts: readonly (readonly Item[])[]): Item[] {
  return parts.flat().sort((a, b) => a.index - b.index);
}

function doneRows(results: Results): readonly Row[] {
  return results.command === "evaluate" ? [...results.models[0].frames, ...(results.outside ?? [])] : results.frames;
}

function settings(results: Results): Record<string, unknown> {
  const { command, frameCount, protocol, shard } = results;
  const run = { command, "number of frames": frameCount, "number of shards": shard?.count ?? 1, protocol };
  if (command === "evaluate") {
    return { ...run, reference: results.reference, models: results.models.map(({ frames: _, ...model }) => model) };
  }
  const { model, detector, mode, calibration, align } = results;
  const own = command === "detect" ? { threshold: results.threshold } : { iterations: results.iterations };
  return { ...run, model, weights: detector, mode, calibration, alignment: align, ...own };
}

function checkSameRun([first, ...others]: readonly ShardFile[]): void {
  const wanted = settings(first.results);
  const refuse = (path: string, what: string, own: unknown, theirs: unknown) => {
    const values = `${JSON.stringify(own)}, against ${JSON.stringify(theirs)} in ${first.path}`;
    return new InputError(`${path}: This shard is from another run. It differs in its ${what}: ${values}.`);
  };
  for (const { path, results } of others) {
    for (const [name, value] of Object.entries(settings(results))) {
      if (JSON.stringify(value) !== JSON.stringify(wanted[name])) throw refuse(path, name, value, wanted[name]);
    }
    if (results.readings.join() !== first.results.readings.join()) {
      throw refuse(path, "reading of the files", results.readings, first.results.readings);
    }
  }
}

function checkShards(files: readonly ShardFile[]): void {
  const paths = new Map<number, string>();
  for (const { path, results } of files) {
    const index = results.shard?.index ?? 1;
    const twin = paths.get(index);
    if (twin !== undefined) throw new InputError(`${path}: It holds the same frames as ${twin}.`);
    paths.set(index, path);
  }
  const { shard, frameCount } = files[0].results;
  const count = shard?.count ?? 1;
  for (let index = 1; index <= count; index++) {
    if (!paths.has(index)) throw new InputError(`Shard ${index}/${count} is missing: ${paths.size} were given.`);
  }
  const rows = files.flatMap(({ results }) => [...doneRows(results), ...results.skipped]);
  const distinct = new Set(rows.map(({ name }) => name)).size;
  if (distinct !== frameCount || rows.length !== frameCount) {
    throw new InputError(`The shards hold ${distinct} different frames of ${frameCount}, so they are not of one set.`);
  }
}
