// Leaves out the files that only accompany a map.
import type { Role } from "../frame.ts";
import { groupBy } from "./group-by.ts";
import type { Column, NamedFile, Pairing } from "./items.ts";
import { extensionOf } from "./paths.ts";
import { frameWords, imageHint, mapHint } from "./words.ts";

/**
 * Models write pictures, masks and previews beside each map, and a folder may hold several roles. Among the files of
 * one frame, this keeps those that suit the role best. Two that suit it equally both stay, and are ambiguous.
 */
export async function dropCompanions(
  column: Column<NamedFile>,
  all: readonly Column<NamedFile>[],
  pairing: Pairing,
): Promise<NamedFile[]> {
  const { items: files, role } = column;
  const elsewhere = new Map(
    all.flatMap((other) =>
      other.role === role ? [] : other.items.map(({ name, file }) => [name, file.source.path] as const),
    ),
  );
  // A frame may well be called "normal" or "mask", which another role's file of that very name shows.
  const isFrame = ({ name, file }: NamedFile) => (elsewhere.get(name) ?? file.source.path) !== file.source.path;
  const dropped = new Set<NamedFile>();
  for (const rivals of groupBy(files, ({ name, frame }) => frame ?? frameWords(name).join()).values()) {
    if (rivals.length === 1) continue;
    const scores = await Promise.all(rivals.map((rival) => suitability(rival, role, isFrame(rival), pairing)));
    const best = scores.reduce((a, b) => Math.max(a, b));
    for (const [i, rival] of rivals.entries()) if (scores[i] < best) dropped.add(rival);
  }
  const [example] = dropped;
  if (example) {
    const count = dropped.size === 1 ? "" : ` and ${dropped.size - 1} more like it`;
    pairing.notes.push(`Skipped ${example.file.source.path}${count}: another file suits the frame's ${role} better.`);
  }
  return files.filter((file) => !dropped.has(file));
}

async function suitability(
  { name, file }: NamedFile,
  role: Role,
  isFrame: boolean,
  { probe }: Pairing,
): Promise<number> {
  const { kind } = await probe.contentsOf(file);
  const isPicture = kind === "colour" || kind === "grey bytes";
  const hint = role === "photo" ? imageHint(name) : mapHint(name);
  const showsDepth = isPicture && !["photo", "rough grey"].includes(await probe.lookOf(file));
  // Numbers suit a map best, and then a picture of them.
  const suitsMap = isPicture ? Number(showsDepth) : 2;
  const byContent =
    kind === "refused" || role === "confidence" || role === "mask" ? 2 : role === "photo" ? 2 - suitsMap : suitsMap;
  const isOthers = !isFrame && hint !== undefined && hint !== role && (hint !== "depth" || role === "photo");
  // MiDaS writes a stretched PNG beside each PFM.
  return 4 * byContent - (isOthers ? 2 : 0) + (extensionOf(file.source.path) === "pfm" ? 1 : 0);
}
