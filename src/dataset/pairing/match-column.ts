// Matches one column to the frames: as the user placed it, in order, by time or by name.

import type { Anchor, Column, Item, Named, Pairing } from "./items.ts";
import { matchClips } from "./match-clips.ts";
import { type Matches, matchNames } from "./match-names.ts";
import { matchTimes, timeInName } from "./timestamps.ts";

/** Which of a column's items belongs to which frame. */
export function matchColumn(
  anchors: readonly Anchor[],
  column: Column,
  single: boolean,
  pairing: Pairing,
): Matches<Anchor, Item> {
  const byName = new Map(anchors.map((anchor) => [anchor.name, anchor]));
  const attached = new Map<Anchor, Item>();
  const free = column.items.filter((item) => {
    const anchor = item.frame === undefined ? undefined : byName.get(item.frame);
    if (!anchor || attached.has(anchor)) return true;
    attached.set(anchor, item);
    return false;
  });
  const open = anchors.filter((anchor) => !attached.has(anchor));
  const { pairs, ambiguous } = matchFree(open, { ...column, items: free }, single, pairing);
  return { pairs: new Map([...pairs, ...attached]), ambiguous };
}

function matchFree(
  anchors: readonly Anchor[],
  column: Column,
  single: boolean,
  pairing: Pairing,
): Matches<Anchor, Item> {
  const { items, role } = column;
  const { notes } = pairing;
  const plain = (pairs: Iterable<readonly [Anchor, Item]>) => ({ pairs: new Map(pairs), ambiguous: [] });
  if (anchors.length === 0 || items.length === 0) return plain([]);
  if (single && column.single) return plain([[anchors[0], items[0]]]);

  const isStamped = (side: readonly Named[]) => side.some(({ time }) => time !== undefined);
  const byTime = () => {
    notes.push(`The ${role} files were paired by their timestamps.`);
    return plain(matchTimes(anchors, items));
  };
  const byNamedTimes = () => {
    for (const named of [...anchors, ...items]) named.time ??= timeInName(named.name);
    return byTime();
  };
  if (isStamped(anchors) && isStamped(items)) return byTime();

  const inOrder = matchClips(anchors, column, pairing);
  if (inOrder) return inOrder === "by time" ? byNamedTimes() : plain(inOrder);

  if (isOneStack(anchors) || isOneStack(items)) {
    const [stack] = isOneStack(items) ? items : anchors;
    const sameCount = anchors.length === items.length;
    notes.push(
      sameCount
        ? `The stack ${stack.ref?.path} was paired in order.`
        : `The stack ${stack.ref?.path} cannot be paired in order: ${items.length} of ${role} against ${anchors.length} frames.`,
    );
    return plain(sameCount ? anchors.map((anchor, i) => [anchor, items[i]]) : []);
  }

  const matches = matchNames(anchors, items, column.second);
  // A lone mask that is named for no frame holds for all, as one of a vehicle's bonnet does.
  if (role === "mask" && column.single && matches.pairs.size === 0) {
    return plain(anchors.map((anchor) => [anchor, items[0]]));
  }
  const isCounted = !items.some(({ name }) => timeInName(name));
  if (isStamped(items) && isCounted && role !== "photo" && role !== "prediction") {
    const advice = "Give the photos and their timestamps too, to pair by time.";
    const paired = new Set(matches.pairs.values());
    const isOffset = [anchors, anchors.toReversed()].some(
      ([anchor], end) => !matches.pairs.has(anchor) && !paired.has(items.at(end - 1) as Item),
    );
    notes.push(
      isOffset
        ? `The ${role} files have timestamps, and their numbers start elsewhere than the frames'. ${advice}`
        : `The ${role} files have timestamps and the frames have none, so they were paired by name. ${advice}`,
    );
    if (isOffset) return plain([]);
  }
  if (matches.pairs.size * 2 > Math.min(anchors.length, items.length)) return matches;
  if (![anchors, items].every((side) => side.every(({ name, time }) => (time ?? timeInName(name)) !== undefined)))
    return matches;
  return byNamedTimes();
}

export function isOneStack(side: readonly Anchor[]): boolean {
  return side.every(({ ref }) => ref?.index !== undefined && ref.path === side[0].ref?.path);
}
