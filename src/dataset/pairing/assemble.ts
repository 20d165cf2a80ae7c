// Puts columns of files together into frames.
import type { Source } from "../../formats/source.ts";
import { cameraFinder, type PlacedBook } from "../cameras/camera-finder.ts";
import { markTumDepth } from "../cameras/tum.ts";
import { type FileProblem, type Frame, type FrameSet, isMapRole, type Role } from "../frame.ts";
import { sortNaturally } from "../natural-order.ts";
import { optionsFor } from "../options.ts";
import { messageFor } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import { type Anchor, type Column, type Item, itemise, type NamedFile, type Pairing } from "./items.ts";
import { isOneStack, matchColumn } from "./match-column.ts";
import type { Matches } from "./match-names.ts";
import { type ListedFrames, pairByList } from "./split-list.ts";
import { secondsOf, stampItems } from "./timestamps.ts";

export interface Assembly {
  /** The photos first, if any, and then the predictions. */
  readonly columns: readonly Column<NamedFile>[];
  readonly cameras: readonly PlacedBook[];
  readonly list?: Source;
  /** A frame that lacks one of these is listed as a problem. */
  readonly needs: readonly Role[];
  /** Such a frame is also kept, for the user to complete. */
  readonly keepIncomplete: boolean;
}

type FrameItems = ReadonlyMap<Column, Item>;

/** `usedCameras` are the paths of the books that told of some frame. */
export type Assembled = FrameSet & { readonly usedCameras: ReadonlySet<string> };

/** From files with roles to frames. */
export async function assemble(assembly: Assembly, pairing: Pairing): Promise<Assembled> {
  const columns: Column[] = [];
  for (const column of assembly.columns) {
    columns.push(await itemise({ ...column, items: sortNaturally(column.items, ({ name }) => name) }, pairing));
  }
  orderStacks(columns, pairing);
  await stampItems(columns, pairing);
  markTumDepth(columns, pairing);
  const listed = assembly.list && (await pairByList(assembly.list, columns, pairing));
  const { anchors, matches } = listed ?? pairByName(columns, pairing);
  for (const [{ role, model }, { pairs }] of matches) {
    const offset = isMapRole(role) ? optionsFor(pairing.options, { role, model }).offset : undefined;
    if (offset) shiftPairs(pairs, anchors, offset);
  }
  const { find: findCameras, used: usedCameras } = await cameraFinder(assembly.cameras, columns, pairing);

  const unclear = reportAmbiguous(matches, pairing.problems);
  const frameOf = new Map<Item, string>();
  const frames: Frame[] = [];
  const photosOnly: Frame[] = [];
  const told = new Set<string | undefined>();
  for (const anchor of anchors) {
    const row: FrameItems = new Map(
      columns.flatMap((column) => {
        const item = matches.get(column)?.pairs.get(anchor);
        return item ? [[column, item] as const] : [];
      }),
    );
    const frame = toFrame(row, false, findCameras);
    const lacks = assembly.needs.filter((role) =>
      role === "prediction" ? !frame?.predictions.length : !frame?.[role],
    );
    const isExcused = unclear.has(anchor) || (listed?.withoutTruth.has(anchor) && lacks.includes("truth"));
    // A recording's spare frames are told of once, by the first.
    const isTold = anchor.recorded && told.has(anchor.ref?.path);
    if (lacks.length > 0 && anchor.recorded) told.add(anchor.ref?.path);
    if (lacks.length > 0 && !isExcused && !isTold) pairing.problems.push(incomplete(anchor, lacks, listed));
    for (const item of row.values()) unclear.add(item);
    const isLeftOut = lacks.length > 0 && !assembly.keepIncomplete;
    if (isLeftOut && frame?.photo && frame.predictions.length === 0) photosOnly.push(frame);
    if (!frame || isLeftOut) continue;
    frames.push(frame);
    for (const item of row.values()) frameOf.set(item, frame.name);
  }
  // A list chooses among the files, so those that it leaves out are not missed.
  if (!listed) reportUnpaired(columns, unclear, pairing.problems);

  const files = columns.flatMap(({ role, model, second, items }) =>
    Array.from(
      groupBy(items, ({ ref }) => ref.path),
      ([path, own]) => {
        const frame = frameOf.get(own.find((item) => frameOf.has(item)) ?? own[0]);
        return { path, role, model, second, frame };
      },
    ),
  );
  const models = columns.flatMap(({ model, second }) => (model === undefined || second ? [] : [model]));
  const notes = [...new Set(pairing.notes)];
  return {
    frames,
    photosOnly,
    models,
    files,
    problems: pairing.problems,
    listedWithoutTruth: listed?.withoutTruth.size ?? 0,
    notes,
    usedCameras,
  };
}

/** A stack of maps pairs in order with files, and the tool that made it may have sorted their names as text. */
function orderStacks(columns: Column[], { options }: Pairing): void {
  for (const [place, column] of columns.entries()) {
    const { role, model, items } = column;
    const files = columns.find(
      (other) => other.items.length === items.length && other.items[0]?.ref.index === undefined,
    );
    if (!isMapRole(role) || !files || !isOneStack(items) || items[0]?.recorded) continue;
    const paths = files.items.map(({ ref }) => ref.path);
    const ranks = new Map(paths.toSorted().map((path, rank) => [path, rank]));
    const inTextOrder = paths.map((path) => items[ranks.get(path) ?? 0]);
    const { order } = optionsFor(options, { role, model });
    if (order === "text") columns[place] = { ...column, items: inTextOrder };
    for (const [i, item] of order ? [] : items.entries()) {
      if (inTextOrder[i] !== item) item.ref = { ...item.ref, textIndex: inTextOrder[i].ref.index };
    }
  }
}

function shiftPairs(pairs: Map<Anchor, Item>, anchors: readonly Anchor[], offset: number): void {
  const items = anchors.map((anchor) => pairs.get(anchor));
  pairs.clear();
  for (const [i, item] of items.entries()) if (item && anchors[i + offset]) pairs.set(anchors[i + offset], item);
}

function pairByName(columns: readonly Column[], pairing: Pairing): Pick<ListedFrames, "anchors" | "matches"> {
  const [lead, ...others] = columns;
  if (!lead) return { anchors: [], matches: new Map() };
  const groups = [...groupBy(lead.items, ({ name }) => name).values()];
  const anchors = groups.filter((same) => same.length === 1).flat();
  const ambiguous = groups.filter((same) => same.length > 1).map((items) => ({ anchors: [], items }));
  const matches = new Map<Column, Matches<Anchor, Item>>([
    [lead, { pairs: new Map(anchors.map((item) => [item, item])), ambiguous }],
  ]);
  for (const column of others) matches.set(column, matchColumn(anchors, column, lead.single, pairing));
  return { anchors, matches };
}

type FindCameras = Awaited<ReturnType<typeof cameraFinder>>["find"];

function toFrame(row: FrameItems, second: boolean, findCameras: FindCameras, firstName?: string): Frame | undefined {
  const view = [...row].filter(([column]) => (column.second ?? false) === second);
  if (view.length === 0) return undefined;
  const items = view.map(([, item]) => item);
  const { name } = items[0];
  const refOf = (role: Role) => view.find(([column]) => column.role === role)?.[1].ref;
  const fields = {
    photo: refOf("photo") ?? items.find(({ hasPhoto }) => hasPhoto)?.ref,
    truth: refOf("truth"),
    sensor: refOf("sensor"),
    confidence: refOf("confidence"),
    mask: refOf("mask"),
    ...findCameras(items, firstName),
    partner: second ? undefined : toFrame(row, true, findCameras, name),
  };
  if (second && !fields.photo) return undefined;
  const predictions = view.flatMap(([{ model }, { ref }]) => (model === undefined ? [] : [{ model, file: ref }]));
  const time = secondsOf(items[0]);
  return {
    name,
    ...(time !== undefined && { time }),
    predictions,
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
  };
}

/** Returns the anchors and items that have been accounted for. */
function reportAmbiguous(matches: ListedFrames["matches"], problems: FileProblem[]): Set<Anchor> {
  const reported = new Set<Anchor>();
  const some = (all: readonly Anchor[]) =>
    all
      .slice(0, 3)
      .map(({ ref, name }) => ref?.path ?? name)
      .join(", ") + (all.length > 3 ? ` and ${all.length - 3} more` : "");
  for (const [{ role }, { ambiguous }] of matches) {
    for (const { anchors, items } of ambiguous) {
      for (const named of [...anchors, ...items]) reported.add(named);
      const cause =
        anchors.length > 1
          ? `it is ambiguous: it could be the ${role} of ${some(anchors)}.`
          : `it is ambiguous: each of ${some(items)} could be the ${role} of ${(anchors[0] ?? items[0]).name}.`;
      for (const { ref } of items)
        problems.push({ kind: "ambiguous", path: ref.path, message: `${ref.path}: ${cause}` });
    }
  }
  return reported;
}

function incomplete(anchor: Anchor, lacks: readonly Role[], listed?: ListedFrames): FileProblem {
  const path = anchor.ref?.path ?? anchor.name;
  if (anchor.error) return { kind: "unpaired", path, message: messageFor(path, anchor.error) };
  const what = lacks.join(" and no ");
  const message = listed
    ? `${listed.placeOf(anchor)}: no ${what} was found for ${path}.`
    : `${path}: it is unpaired: no ${what} was found for ${anchor.ref?.index === undefined ? "it" : anchor.name}.`;
  if (!anchor.recorded) return { kind: "unpaired", path, message };
  return { kind: "unpaired", path, message: `${message} It is the first such frame.`, isOfFrames: true };
}

function reportUnpaired(columns: readonly Column[], accounted: ReadonlySet<Anchor>, problems: FileProblem[]): void {
  // A stack that is in use beside a recording may have frames to spare, of which the notes tell.
  const isRecorded = columns.some(({ items }) => items.some(({ recorded }) => recorded));
  for (const { role, items } of columns) {
    const inUse = new Set(items.filter((item) => isRecorded && accounted.has(item)).map(({ ref }) => ref.path));
    const errors = new Map(
      items
        .filter((item) => !accounted.has(item) && !inUse.has(item.ref.path))
        .map(({ ref, error }) => [ref.path, error]),
    );
    for (const [path, error] of errors) {
      const message = `${path}: it is unpaired: no ${columns[0].role} was found for this ${role}.`;
      problems.push({ kind: "unpaired", path, message: error ? messageFor(path, error) : message });
    }
  }
}
