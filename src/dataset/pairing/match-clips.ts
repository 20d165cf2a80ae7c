// Matches a recording's frames in order with those of another, with a stack or with numbered files.

import { formatCount } from "../../core/format-count.ts";
import { isMapRole } from "../frame.ts";
import type { Choice, Question } from "../loaded-frame.ts";
import { choose } from "../loaded-frame.ts";
import { optionsFor, type Sync } from "../options.ts";
import { groupBy } from "./group-by.ts";
import type { Anchor, Column, Item, Pairing } from "./items.ts";
import { matchNames } from "./match-names.ts";
import { timeInName } from "./timestamps.ts";

/** The frames of one recording or stack, or the files of one numbered series. */
interface Run<T extends Anchor = Anchor> {
  readonly name: string;
  readonly members: readonly T[];
}

const LAST_NUMBER = /(\d+)(\D*)$/;

/** Undefined where neither side is a recording. */
export function matchClips(anchors: readonly Anchor[], column: Column, pairing: Pairing) {
  const { items, role, model } = column;
  const sides = [anchors, items];
  if (!sides.some((side) => side.some(({ recorded }) => recorded))) return undefined;
  if (sides.every((side) => side.every(({ name, time }) => (time ?? timeInName(name)) !== undefined))) return "by time";

  const [own, others] = [runsOf(anchors), runsOf(items)];
  const runs = own.length === 1 && others.length === 1 ? [[own[0], others[0]] as const] : matchNames(own, others).pairs;
  const pairs = new Map<Anchor, Item>();
  for (const [frames, maps] of runs) {
    const given = isMapRole(role) ? optionsFor(pairing.options, { role, model }).sync : "start";
    const sync = plainSync(frames, maps, given);
    const question = sync || !isMapRole(role) ? undefined : askAboutCounts({ role, model }, frames, maps);
    for (const [frame, item] of pairUp(frames, maps, sync ?? "start")) {
      if (question) item.ref = { ...item.ref, question };
      pairs.set(frame, item);
    }
    const isEven = frames.members.length === maps.members.length;
    if (sync && !isEven) pairing.notes.push(`${counts(frames, maps)} They were paired ${WAYS[sync]}.`);
  }
  return pairs;
}

const WAYS: Record<Sync, string> = {
  start: "from their starts",
  end: "from their ends",
  spread: "across the same stretch of time",
  "from-0": "by their numbers, from 0",
  "from-1": "by their numbers, from 1",
};

function runsOf<T extends Anchor>(side: readonly T[]): Run<T>[] {
  const groups = groupBy(side, ({ name }) => name.replace(LAST_NUMBER, "$2").replace(/\/$/, ""));
  return Array.from(groups, ([name, members]) => ({ name, members }));
}

const isFiles = ({ members }: Run) => members[0].ref?.index === undefined;
const numberOf = ({ name }: Anchor) => Number(LAST_NUMBER.exec(name)?.[1]);
const pathOf = (run: Run) =>
  `${run.members[0].ref?.path}${isFiles(run) && run.members.length > 1 ? " and its like" : ""}`;

/** Undefined where it takes a question. */
function plainSync(frames: Run, maps: Run, given?: Sync): Sync | undefined {
  const [shorter, longer] = [frames, maps].sort((a, b) => a.members.length - b.members.length);
  if (given) return given;
  if (shorter.members.length === longer.members.length) return "start";
  // Our own outputs are named after their frames.
  const names = new Set(frames.members.map(({ name }) => name));
  if (isFiles(maps) && maps.members.every(({ name }) => names.has(name)) && numberOf(maps.members[0]) === 0)
    return "from-0";
  return shorter.members[0].recorded?.isCut ? "start" : undefined;
}

function pairUp(frames: Run, maps: Run<Item>, sync: Sync): [Anchor, Item][] {
  const isByNumber = sync === "from-0" || sync === "from-1";
  const [many, few] = [frames.members.length, maps.members.length].sort((a, b) => b - a);
  const mapsLead = isByNumber ? isFiles(maps) : maps.members.length === few;
  const placeOf = (member: Anchor, i: number) => {
    if (isByNumber) return numberOf(member) - Number(sync === "from-1");
    if (sync === "spread") return Math.round(i * (strideOf(many, few) ?? many / few));
    return sync === "end" ? many - few + i : i;
  };
  const pairs: [Anchor | undefined, Item | undefined][] = mapsLead
    ? maps.members.map((item, i) => [frames.members[placeOf(item, i)], item])
    : frames.members.map((frame, i) => [frame, maps.members[placeOf(frame, i)]]);
  return pairs.filter((pair): pair is [Anchor, Item] => pair.every(Boolean));
}

/** Video Depth Anything lowers a frame rate by taking every second frame, or every third. */
function strideOf(many: number, few: number): number | undefined {
  const stride = Math.round(many / few);
  return [stride, stride + 1].find((one) => one > 1 && Math.ceil(many / one) === few);
}

function counts(frames: Run, maps: Run): string {
  const [own, other] = [maps, frames].map(({ members }) => formatCount(members.length, "frame"));
  return `${pathOf(maps)}: there ${maps.members.length === 1 ? "is" : "are"} ${own}, against ${other} in ${pathOf(frames)}.`;
}

function askAboutCounts(slot: Pick<Question, "role" | "model">, frames: Run, maps: Run): Question {
  const [many, few] = [frames.members.length, maps.members.length].sort((a, b) => b - a);
  const offer = (sync: Sync, label: string) => choose(slot, "sync", sync, label);
  const stride = few > 1 ? strideOf(many, few) : undefined;
  const spread = offer("spread", `They cover the same time${stride ? `, at one frame in ${stride}` : " at two rates"}`);
  const ends = [offer("start", "They start together"), offer("end", "They end together")];
  const numbers = [frames, maps].find(isFiles)?.members.map(numberOf) ?? [];
  // Numbers that only count the files say no more than their order does.
  const areTelling = numbers.some((number, i) => number - i !== numbers[0] || numbers[0] > 1) && numbers[0] >= 0;
  const byNumber: Choice[] = areTelling
    ? ([0, 1] as const).map((base) => offer(`from-${base}`, `A file's number is its frame's, from ${base}`))
    : [];
  const choices = [...byNumber, ...(stride ? [spread, ...ends] : [...ends, spread])];
  return { ...slot, topic: "sync", evidence: `${counts(frames, maps)} How do they line up?`, choices };
}
