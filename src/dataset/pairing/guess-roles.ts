// Guesses the role of each file in a heap, from what it holds and what it is called.
import type { Assignment, FileProblem } from "../frame.ts";
import type { Appearance, Contents, FileProbe } from "./contents.ts";
import { type FoundFile, refusal } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import { extensionOf, folderOf, withoutExtension } from "./paths.ts";
import { guessTopics } from "./topics.ts";
import { frameWords, imageHint, mapHint, wordsOf } from "./words.ts";

export interface Guess extends Assignment {
  readonly file: FoundFile;
  /** The user said so. */
  readonly given?: boolean;
  /** It is a stack or a recording. */
  readonly hasFrames: boolean;
}

interface Seen {
  readonly file: FoundFile;
  readonly name: string;
  readonly kind: Contents["kind"];
  readonly hasFrames: boolean;
  readonly isVideo: boolean;
  /** For 8-bit images. */
  readonly look?: Appearance;
}

/** A file's role, or why it has none yet: a picture of depth, a by-product, or a map that does not say whose it is. */
type RoleGuess = Assignment["role"] | "colour truth" | "picture" | "by-product" | "depth" | "map";

/** Each file's role, from its header, its path below `root` and, for a few 8-bit images, its pixels. */
export async function guessRoles(
  files: readonly FoundFile[],
  root: string,
  corrections: Readonly<Record<string, Assignment>>,
  probe: FileProbe,
  problems: FileProblem[],
): Promise<Guess[]> {
  const given: Guess[] = [];
  const seen: Seen[] = [];
  for (const file of files) {
    const { path } = file.source;
    const { kind, error, maps, recording } = await probe.contentsOf(file);
    const hasFrames = Math.max(...maps.values()) > 1;
    if (Object.hasOwn(corrections, path)) given.push({ ...corrections[path], file, hasFrames, given: true });
    else if (kind === "refused") problems.push(refusal(path, error));
    else {
      const isBytes = kind === "colour" || kind === "grey bytes";
      const look = isBytes && !file.source.topic ? await probe.lookOf(file) : undefined;
      const isVideo = recording !== undefined && !file.source.topic;
      seen.push({ file, kind, hasFrames, isVideo, look, name: withoutExtension(path.slice(root.length)) });
    }
  }

  const verdicts = new Map<Seen, RoleGuess>();
  const topics = await guessTopics(files, corrections, probe);
  for (const one of seen) {
    const { file } = one;
    verdicts.set(
      one,
      file.source.topic ? (topics.get(file) ?? "ignored") : probe.isSensed(file) ? "sensor" : judge(one),
    );
  }
  return [...[...settle(verdicts, given)].map(([{ file, hasFrames }, role]) => ({ file, hasFrames, role })), ...given];
}

function judge({ file, name, look, isVideo }: Seen): RoleGuess {
  const [asMap, hint] = [mapHint(name), imageHint(name)];
  if (look === "depth picture" || look === "photo and depth")
    return asMap === "truth" || asMap === "sensor" ? asMap : "picture";
  if (look === "photo") {
    // Its depth may be packed into its colours, which loading asks about.
    if (hint === "truth" && extensionOf(file.source.path) === "png") return "colour truth";
    return hint === "by-product" || hint === "depth" || hint === "prediction" ? "by-product" : "photo";
  }
  const isLossy = isVideo || ["jpg", "jpeg"].includes(extensionOf(file.source.path));
  if (look === "rough grey" && (hint === "photo" || (isLossy && !hint))) return "photo";
  return asMap ?? "map";
}

/** Decides what depends on the other files. */
function settle(verdicts: Map<Seen, RoleGuess>, given: readonly Guess[]): Map<Seen, Assignment["role"]> {
  const has = (verdict: RoleGuess) =>
    given.some(({ role }) => role === verdict) || [...verdicts.values()].includes(verdict);
  const change = (from: readonly RoleGuess[], to: RoleGuess, only: (one: Seen) => boolean = () => true) => {
    for (const [one, verdict] of verdicts) if (from.includes(verdict) && only(one)) verdicts.set(one, to);
  };
  const isBytes = ({ look }: Seen) => look !== undefined;
  const all = [...verdicts.keys()];
  const hasPhoto = () => has("photo") || all.some(({ look }) => look === "photo and depth");

  if (!hasPhoto()) change(["by-product", "colour truth"], "photo", ({ look }) => look === "photo");
  change(["colour truth"], "truth");
  if (!hasPhoto() && all.some(({ look }) => look !== "rough grey"))
    change(["map"], "photo", ({ look }) => look === "rough grey");
  if (!hasPhoto() && !all.every(isBytes))
    change(["map"], "photo", (one) => one.isVideo || (isBytes(one) && imageHint(one.name) === "photo"));

  const isCalledMask = ({ name }: Seen) => wordsOf(name).some((word) => /^masks?$/.test(word));
  if (has("truth")) change(["by-product"], "mask", (one) => one.look !== "photo" && isCalledMask(one));

  // A picture is the prediction, unless its own numbers lie beside it.
  const numbers = all.filter((one) => ["prediction", "depth", "map"].includes(verdicts.get(one) ?? ""));
  const places = groupBy(numbers, ({ name }) => frameWords(name).join());
  const isPreview = ({ name }: Seen) =>
    (places.get(frameWords(name).join()) ?? []).some(
      (raw) => mapHint(name) === "by-product" || folderOf(raw.name) === folderOf(name),
    );
  change(["picture"], "ignored", isPreview);
  change(["picture"], "prediction");
  if (has("prediction") || has("depth") || has("map")) change(["by-product"], "ignored");
  change(["by-product"], "map");

  // Where no name says which is the prediction: models write floats, and cameras and data sets integers.
  if (!has("prediction")) change(["map"], "prediction", ({ kind }) => kind === "floats");
  if (!has("prediction")) change(["depth"], "prediction", ({ kind }) => kind === "floats");
  const hasFloatPrediction = [...verdicts].some(([{ kind }, verdict]) => kind === "floats" && verdict === "prediction");
  if (hasFloatPrediction && !has("truth") && !has("depth")) change(["map"], "truth", ({ kind }) => kind === "integers");
  change(["map"], "prediction");
  if (has("prediction") && !has("truth")) change(["depth"], "truth", (one) => !isBytes(one));
  change(["depth"], "prediction");
  if (!has("prediction")) change(["sensor"], "prediction");
  return verdicts as Map<Seen, Assignment["role"]>;
}
