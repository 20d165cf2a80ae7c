// Sorts dropped files into columns, one for each role, view and model.
import type { Role } from "../frame.ts";
import { compareNatural } from "../natural-order.ts";
import { namingPath } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import type { Guess } from "./guess-roles.ts";
import type { Column, NamedFile } from "./items.ts";
import { fileName, withoutExtension } from "./paths.ts";
import { frameWords, hintIn, SIDE_WORDS, wordsOf } from "./words.ts";

interface GuessedFile extends Guess {
  readonly role: Role;
  readonly folders: readonly string[];
  readonly stem: string;
}

const ORDER: readonly Role[] = ["photo", "prediction", "truth", "sensor", "confidence", "mask"];
const SIDE = new RegExp(`[-_ .]?(?<![a-z])(${SIDE_WORDS.join("|")})(?![a-z])`, "gi");

/** Sorts files with roles into views and models, and names each one as its frame would be named. */
export function guessColumns(guesses: readonly Guess[], root: string): Column<NamedFile>[] {
  const files = markSecondViews(
    guesses.flatMap((guess): GuessedFile[] => {
      const parts = withoutExtension(namingPath(guess.file).slice(root.length)).split("/");
      return guess.role === "ignored"
        ? []
        : [{ ...guess, role: guess.role, folders: parts.slice(0, -1), stem: parts.at(-1) ?? "" }];
    }),
  );
  const firstViews = files.filter(({ second }) => !second);
  const leadRole = (["photo", "truth"] as const).find((role) => firstViews.some((file) => file.role === role));
  const leads = firstViews.filter(({ role }) => role === leadRole);
  const [leadFolders, otherFolders] = [leads, files.filter(({ role }) => role !== leadRole)].map(
    (side) => new Set(side.flatMap(({ folders }) => folders)),
  );
  // A folder on both sides is a scene. One on a single side names a role or a model.
  const isScene = (folder: string, { role, second }: GuessedFile) =>
    leadRole === undefined || role === leadRole
      ? (otherFolders.has(folder) && leadRole !== undefined && !second) ||
        (!hintIn(folder) && !SIDE_WORDS.includes(folder.toLowerCase()))
      : leadFolders.has(folder) && (!hintIn(folder) || otherFolders.has(folder));
  const nameOf = (file: GuessedFile) =>
    [...file.folders.filter((folder) => isScene(folder, file)), file.stem].join("/");
  const leadNames = new Map(leads.map((lead) => [keyOf(frameWords(nameOf(lead))), nameOf(lead)]));

  const named = files.map((file) => {
    const name = nameOf(file);
    if (file.role !== "prediction") return { ...file, name, model: undefined };
    const folders = file.folders.filter((folder) => !isScene(folder, file)).join("/");
    // Numbered files beside a recording are one model's frames.
    const series = leads[0]?.hasFrames && !file.hasFrames ? file.stem.replace(/[-_ .]*\d+(?=\D*$)/, "") : file.stem;
    const split = leads.length === 1 ? { name, tag: folders ? "" : series } : splitOffModel(name, leadNames);
    const guessed = [folders, split.tag]
      .filter(Boolean)
      .join("/")
      .replace(SIDE, "")
      .replace(/^[-_ .]/, "");
    return { ...file, name: split.name, model: file.model ?? (guessed || "prediction") };
  });
  const models = new Set(named.flatMap(({ model, second }) => (model === undefined || second ? [] : [model])));
  const adopt = (file: (typeof named)[number]) =>
    file.model !== undefined && models.size === 1 ? { ...file, model: [...models][0] } : file;

  return [...groupBy(named.map(adopt), ({ role, model, second }) => JSON.stringify([role, model, !!second])).values()]
    .map((group): Column<NamedFile> => {
      const { role, model, second } = group[0];
      const uses = groupBy(group, ({ name }) => name);
      // Two photos that are named alike keep the folders that tell them apart.
      const unique = ({ name, folders, stem }: (typeof group)[number]) =>
        role === "photo" && (uses.get(name)?.length ?? 0) > 1 ? [...folders, stem].join("/") : name;
      const items = group.map((one) => ({ file: one.file, frame: one.frame, name: unique(one) }));
      return { role, model, second, items, single: items.length === 1 };
    })
    .sort(
      (a, b) =>
        Number(!!a.second) - Number(!!b.second) ||
        ORDER.indexOf(a.role) - ORDER.indexOf(b.role) ||
        compareNatural(a.model ?? "", b.model ?? ""),
    );
}

function keyOf(words: readonly string[]): string {
  return words.filter((word) => !SIDE_WORDS.includes(word)).join();
}

/** kitchen_midas is the prediction of a model called midas for the frame kitchen. */
function splitOffModel(name: string, frames: ReadonlyMap<string, string>): { name: string; tag: string } {
  const words = frameWords(name).filter((word) => !SIDE_WORDS.includes(word));
  if (frames.has(words.join())) return { name, tag: "" };
  for (let extra = 1; extra < Math.min(words.length, frameWords(fileName(name)).length + 1); extra++) {
    const cuts = [
      { frame: frames.get(words.slice(0, -extra).join()), tag: words.slice(-extra) },
      { frame: frames.get(words.slice(extra).join()), tag: words.slice(0, extra) },
    ];
    for (const { frame, tag } of cuts)
      if (frame !== undefined && /^\D/.test(tag[0])) return { name: frame, tag: tag.join("-") };
  }
  return { name, tag: "" };
}

/** "right" marks a second view, in a file's name or a role's folder, if some photo is not so marked. */
function markSecondViews(files: readonly GuessedFile[]): GuessedFile[] {
  const says = (part: string) => wordsOf(part).some((word) => word === "right" || word === "second");
  const isRight = ({ folders, stem }: GuessedFile) =>
    says(stem) ||
    stem === "im1" ||
    folders.some((folder) => says(folder) && (hintIn(folder) || wordsOf(folder).length === 1));
  const photos = files.filter(({ role }) => role === "photo");
  const viewKey = ({ stem }: GuessedFile) => (stem === "im0" || stem === "im1" ? "im" : keyOf(frameWords(stem)));
  const lefts = photos.filter((photo) => (photo.given ? !photo.second : !isRight(photo)));
  const leftKeys = new Set(lefts.map(viewKey));
  const rights = photos.filter((photo) => photo.second ?? isRight(photo));
  const isStereo = rights.some((photo) => photo.second || leftKeys.has(viewKey(photo)));
  const leftStems = new Set(lefts.map(({ stem }) => stem));
  const secondStems = new Set(rights.map(({ stem }) => stem).filter((stem) => !leftStems.has(stem)));
  return files.map((file) => {
    const second = file.given ? file.second : isStereo && (isRight(file) || secondStems.has(file.stem));
    return { ...file, second: (second && lefts.length > 0) || undefined };
  });
}
