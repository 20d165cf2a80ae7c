// Which of a bag's topics serve as the photos and as the depth.
import { InputError } from "../../core/input-error.ts";
import type { Assignments, Role, TopicRef } from "../frame.ts";
import { FileProbe } from "./contents.ts";
import type { FoundFile } from "./found-files.ts";
import { groupBy } from "./group-by.ts";
import { mapHint } from "./words.ts";

const nameOf = ({ source }: FoundFile) => source.topic?.name ?? "";

/** Each makes a topic the likelier choice, and counts for more than all after it. */
const LIKELY_PHOTO = [
  /^(?!.*(depth|disp|conf|mask|infra|\/ir\b))/i,
  /colou?r|rgb/i,
  /^(?!.*right)/i,
  /rect/,
  /^(?!.*compressed)/,
];
const LIKELY_DEPTH = [/depth/i, /aligned|registered/, /^(?!.*compressed)/];

/** Those that could have the role, the likeliest first. */
async function candidatesFor(role: Role, topics: readonly FoundFile[], probe: FileProbe): Promise<FoundFile[]> {
  const kinds = await Promise.all(topics.map(async (topic) => (await probe.contentsOf(topic)).kind));
  const suits = (kind: string) =>
    kind !== "refused" && (role === "confidence" || (kind === "colour") === (role === "photo"));
  const rank = (topic: FoundFile) =>
    (role === "photo" ? LIKELY_PHOTO : LIKELY_DEPTH).reduce(
      (sum, sign) => 2 * sum + Number(sign.test(nameOf(topic))),
      0,
    );
  return topics.filter((_, i) => suits(kinds[i])).sort((a, b) => rank(b) - rank(a));
}

/** Of each bag, the one topic that is `named` or that suits the role. Where several suit it, the user must name one. */
export async function chooseTopics(all: readonly FoundFile[], role: Role, root: string, named?: string) {
  const probe = new FileProbe([], []);
  const chosen: FoundFile[] = [];
  for (const [bag, topics] of groupBy(all, ({ archive }) => archive)) {
    const isNamed = (topic: FoundFile) => nameOf(topic).replace(/^\/?/, "/") === named;
    const found = named === undefined ? await candidatesFor(role, topics, probe) : topics.filter(isNamed);
    if (found.length === 1) {
      chosen.push(found[0]);
      continue;
    }
    const errors = await Promise.all(topics.map(async (topic) => (await probe.contentsOf(topic)).error));
    const cause =
      found.length > 1
        ? `several topics could be the ${role}`
        : `it has no topic ${named ?? `that could be the ${role}`}`;
    const choices = (found.length > 1 ? found : topics).map(
      (topic) => `  ${root}:${nameOf(topic).replace(/^\/?/, "/")}`,
    );
    const faults = found.length > 1 ? [] : errors.flatMap((error) => (error instanceof Error ? error.message : []));
    throw new InputError([`${bag}: ${cause}. Name one in place of ${root}:`, ...choices, ...faults].join("\n"));
  }
  return chosen;
}

/** For a drop: of each bag, the likeliest topic for each role that the user has not filled. The rest are ignored. */
export async function guessTopics(all: readonly FoundFile[], corrections: Assignments, probe: FileProbe) {
  const roles = new Map<FoundFile, Role>();
  for (const topics of groupBy(
    all.filter(({ source }) => source.topic),
    ({ archive }) => archive,
  ).values()) {
    const given = topics.flatMap(({ source }) =>
      Object.hasOwn(corrections, source.path) ? corrections[source.path] : [],
    );
    const offer = (role: Role, topic?: FoundFile) => {
      const isFilled = role !== "prediction" && given.some((one) => one.role === role && !one.second);
      if (topic && !isFilled) roles.set(topic, role);
    };
    offer("photo", (await candidatesFor("photo", topics, probe))[0]);
    const maps = groupBy(await candidatesFor("sensor", topics, probe), (topic) => {
      const hint = mapHint(nameOf(topic)) ?? "depth";
      return hint === "depth" ? "sensor" : hint;
    });
    for (const role of ["prediction", "truth", "sensor"] as const) offer(role, maps.get(role)?.[0]);
  }
  return roles;
}

export async function listTopics(files: readonly FoundFile[], probe: FileProbe): Promise<TopicRef[]> {
  const topics: TopicRef[] = [];
  for (const file of files) {
    const { path, topic } = file.source;
    const kind = topic && (await probe.contentsOf(file)).kind;
    if (topic && kind !== "refused")
      topics.push({ path, name: topic.name, bag: topic.bag.path, holdsPhotos: kind === "colour" });
  }
  return topics;
}
