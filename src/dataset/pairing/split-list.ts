// Pairs files as the rows of a split list name them.
import { fileError } from "../../formats/file-error.ts";
import type { Source } from "../../formats/source.ts";
import { numberIn, readRows, type TextRow } from "../../formats/text.ts";
import { checkFrameCount } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import type { Anchor, Column, Item, Pairing } from "./items.ts";
import { matchColumn } from "./match-column.ts";
import type { Matches } from "./match-names.ts";
import { extensionOf, tidyPath, withoutExtension } from "./paths.ts";
import { fold, imageHint } from "./words.ts";

export interface ListedFrames {
  readonly anchors: readonly Anchor[];
  readonly matches: ReadonlyMap<Column, Matches<Anchor, Item>>;
  readonly withoutTruth: ReadonlySet<Anchor>;
  /** "FILE, line N". */
  placeOf(anchor: Anchor): string;
}

export async function pairByList(list: Source, columns: readonly Column[], pairing: Pairing): Promise<ListedFrames> {
  const finders = new Map(columns.map((column) => [column, finderFor(column.items)]));
  const isFound = (cell?: string) => [...finders.values()].some((find) => find(cell));
  const rows = listedRows(await readRows(list), isFound);
  if (rows.length === 0) throw fileError(list, "it lists no frames.");
  checkFrameCount(rows.length, list.path);
  const repeated = [...groupBy(rows, ({ name }) => name).values()].filter((same) => same.length > 1);
  const conflict = repeated.find((same) => same.some(({ cells }) => cells.join() !== same[0].cells.join()));
  if (conflict)
    throw fileError(
      list,
      `lines ${conflict.map(({ line }) => line).join(" and ")} pair ${conflict[0].name} differently.`,
    );
  const again = new Set(repeated.flatMap((same) => same.slice(1)));
  if (again.size > 0) pairing.notes.push(`${list.path} repeats ${again.size} of its rows. Each frame counts once.`);
  const anchors = rows.filter((row) => !again.has(row));

  const places = placeColumns(anchors, columns, finders);
  const matches = new Map<Column, Matches<Anchor, Item>>();
  for (const [column, find] of finders) {
    const place = places.get(column);
    const pairs = new Map<Anchor, Item>();
    const found = anchors.map((row) => ({ row, ...find(row.cells[place ?? 0]) }));
    for (const [item, claims] of groupBy(found, (claim) => claim.item)) {
      // A bare file name that fits several rows belongs to none of them, unless the rows name it in full.
      if (item) for (const { row, exact } of claims) if (exact || claims.length === 1) pairs.set(row, item);
    }
    const taken = new Set(pairs.values());
    const rest = { ...column, items: column.items.filter((item) => !taken.has(item)) };
    const open = place === undefined ? anchors.filter((row) => !pairs.has(row)) : [];
    const others = matchColumn(open, rest, anchors.length === 1, pairing);
    matches.set(column, { pairs: new Map([...pairs, ...others.pairs]), ambiguous: others.ambiguous });
  }
  const truth = columns.find(({ role }) => role === "truth");
  const place = truth && places.get(truth);
  const isPaired = (row: Listed) => truth && matches.get(truth)?.pairs.has(row);
  const namesNoTruth = ({ cells }: Listed) =>
    place ? !cells[place] : cells.length > 1 && !cells.slice(1).some(Boolean);
  const withoutTruth = new Set(anchors.filter((row) => truth && !isPaired(row) && namesNoTruth(row)));
  return { anchors, matches, withoutTruth, placeOf: (anchor) => `${list.path}, line ${(anchor as Listed).line}` };
}

type Finder = (cell?: string) => { item: Item; exact: boolean } | undefined;

/** A cell may be relative to the folder that was given, or to any above it, on this machine or another. */
function finderFor(items: readonly Item[]): Finder {
  const tails = (path: string) => path.split("/").map((_, i, parts) => parts.slice(i).join("/"));
  const byName = groupBy(items, ({ name }) => fold(name));
  return (cell) => {
    if (!cell) return undefined;
    const listed = fold(cell);
    const found =
      tails(withoutExtension(listed))
        .map((tail) => byName.get(tail))
        .find(Boolean) ?? [];
    const exact = found.filter(({ ref }) => `/${fold(tidyPath(ref.path))}`.endsWith(`/${listed}`));
    const [item, rival] = exact.length > 0 ? exact : found;
    return item && !rival ? { item, exact: exact.length > 0 } : undefined;
  };
}

/** Which cell of a row names each column's file. The first cell is the photo's; a column with no cell pairs by name. */
function placeColumns(
  rows: readonly Listed[],
  columns: readonly Column[],
  finders: Map<Column, Finder>,
): Map<Column, number> {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const offers = columns
    .filter(({ role, second }) => role !== "photo" || second)
    .flatMap((column) =>
      Array.from({ length: Math.min(width, 8) - 1 }, (_, i) => {
        const found = rows.flatMap(({ cells }) => finders.get(column)?.(cells[i + 1]) ?? []);
        const exact = found.filter((result) => result.exact).length / Math.max(found.length, 1);
        // Where names alone cannot tell, the last cell is the truth.
        return { column, place: i + 1, found: found.length, rank: [exact, Number(column.role === "truth"), i] };
      }),
    )
    .filter(({ found }) => found > 0)
    .sort((a, b) => b.rank[0] - a.rank[0] || b.rank[1] - a.rank[1] || b.rank[2] - a.rank[2]);
  const places = new Map<Column, number>();
  for (const { column, place } of offers) {
    if (!places.has(column) && ![...places.values()].includes(place)) places.set(column, place);
  }
  return places;
}

/** A row of a split list: the frame's photo or name, and then its other files, where it has them. */
interface Listed extends Anchor {
  readonly line: number;
  readonly cells: readonly (string | undefined)[];
}

const NOTHING = /^(none|null|nan|n\/a|-|)$/i;

/** Without titles, headers and notes. `isFound` says whether a cell names one of the files that were given. */
function listedRows(all: readonly TextRow[], isFound: (cell: string) => boolean): Listed[] {
  const rows = all.map(({ line, cells }) => ({ line, cells: (kittiFrame(cells) ?? cells).map(tidyPath) }));
  const isPath = (cell: string) => !NOTHING.test(cell) && (extensionOf(cell) !== "" || cell.includes("/"));
  const start = rows.findIndex(({ cells }) => cells.some((cell) => isFound(cell) || isPath(cell)));
  const hasPaths = rows[start]?.cells.some(isPath);
  const body = rows
    .slice(Math.max(start, 0))
    .filter(({ cells }) => !hasPaths || cells.some((cell) => isPath(cell) || isFound(cell)));

  // The photo comes first, unless the header or the paths say that it is elsewhere.
  const sample = body[0]?.cells ?? [];
  const files = sample.flatMap((cell, i) => (isPath(cell) ? [i] : []));
  const hintAt = (i: number) => imageHint(rows[start - 1]?.cells[i] ?? "") ?? imageHint(withoutExtension(sample[i]));
  const first = files.find((i) => hintAt(i) === "photo") ?? files[0] ?? 0;
  return body.map(({ line, cells }) => {
    const isFile = (cell: string) => !NOTHING.test(cell) && Number.isNaN(numberIn(cell));
    const others = cells.toSpliced(first, 1).map((cell) => (isFile(cell) ? cell : undefined));
    const lead = cells[first] || (cells.find(Boolean) ?? "");
    return { name: withoutExtension(lead), line, cells: [lead, ...others] };
  });
}

/** monodepth2's splits give a drive, a frame's number and the camera's side. */
function kittiFrame(cells: readonly string[]): string[] | undefined {
  const [drive, number, side] = cells;
  if (cells.length !== 3 || !/^\d+$/.test(number) || !/^[lr]$/.test(side)) return undefined;
  return [`${drive}/image_0${side === "l" ? 2 : 3}/data/${number.padStart(10, "0")}`];
}
