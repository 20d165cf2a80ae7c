// A bag's image topics as sources, each of which opens as a stack of its messages.
import { fileError, viaLibrary } from "../file-error.ts";
import type { Source } from "../source.ts";
import type { StoredArray, Timeline } from "../stored-array.ts";
import { type Bag, type Block, openBag } from "./bag.ts";
import { type BagImage, decodeImage } from "./images.ts";
import type { RawImage } from "./messages.ts";
import { isImage, surveyOf } from "./survey.ts";

interface Location {
  readonly block: Block;
  readonly channel: number;
  /** Among the block's messages on that channel. */
  readonly place: number;
}

/** Of a topic's first messages, so many are tried for its size. */
const FIRST_TRIED = 30;

const listed = new WeakMap<Bag, Source[]>();

/** Under the bag's own path, as a ZIP's files are. */
export async function openTopics(source: Source): Promise<Source[]> {
  const bag = await openBag(source);
  const topics = listed.get(bag) ?? listTopics(bag);
  listed.set(bag, topics);
  if (topics.length > 0) return topics;
  const types = [...new Set(Array.from(bag.channels.values(), ({ type }) => type))].slice(0, 8).join(", ");
  const cause = bag.isCut ? "the bag is cut short or damaged before its first image." : undefined;
  throw fileError(source, cause ?? `it holds no sensor_msgs/Image or CompressedImage${types && `, only ${types}`}.`);
}

function listTopics(bag: Bag): Source[] {
  const locations = new Map<string, Location[]>();
  for (const block of bag.blocks) {
    for (const [channel, count] of block.counts) {
      const own = bag.channels.get(channel);
      if (!own || !isImage(own) || count === 0) continue;
      const all = locations.get(own.topic) ?? [];
      for (let place = 0; place < count; place++) all.push({ block, channel, place });
      locations.set(own.topic, all);
    }
  }
  return Array.from(locations, ([name, messages]) => {
    const source: Source = {
      path: `${bag.source.path}/${name.replace(/^\//, "")}`,
      size: 0,
      read: async () => new Uint8Array(),
      topic: { name, bag: bag.source, open: async () => [await openTopic(bag, source, name, messages)] },
    };
    return source;
  });
}

async function openTopic(bag: Bag, source: Source, name: string, messages: readonly Location[]): Promise<StoredArray> {
  const imageAt = (index: number) =>
    viaLibrary(source, async () => {
      const { block, channel, place } = messages[index];
      const { data } = (await bag.read(block)).filter((message) => message.channel === channel)[place];
      return decodeImage(source, bag.channels.get(channel)?.decode(data) as RawImage);
    });
  const firstFrom = (index: number): Promise<[number, BagImage]> =>
    imageAt(index).then(
      (image) => [index, image],
      (error) => (index + 1 < Math.min(messages.length, FIRST_TRIED) ? firstFrom(index + 1) : Promise.reject(error)),
    );
  const [typical, { width, height, type }] = await firstFrom(0);
  return {
    shape: [messages.length, height, width, type === "uint8" ? 3 : 1],
    axes: "nhwc",
    type,
    recording: { typical, timeline: () => timelineOf(bag, name) },
    async read(slab) {
      const index = slab?.index ?? 0;
      const image = await imageAt(index);
      if (image.width === width && image.height === height && image.type === type) return image.values;
      throw fileError(source, `frame ${index} is ${image.width}×${image.height} of ${image.type}, unlike the first.`);
    },
  };
}

async function timelineOf(bag: Bag, name: string): Promise<Timeline> {
  const { images } = await surveyOf(bag);
  const all = [...images.values()].flatMap(({ times }) => times);
  const read = all.filter(Number.isFinite).sort((a, b) => a - b);
  const since = (time = read[0]) => `${(time - read[0]).toFixed(2)} s`;
  const lost = all.length - read.length;
  const before = all[all.findIndex(Number.isNaN) - 1];
  const faults = [
    bag.isCut && `the bag is cut short or damaged: its images end ${since(read.at(-1))} after the first.`,
    lost > 0 && `the bag is damaged from ${since(before)} on, and ${lost} of its images cannot be read.`,
    lost === 0 && bag.isDamaged && "the bag is damaged, and some of its messages cannot be read.",
  ];
  return { times: images.get(name)?.times ?? [], isStamped: true, fault: faults.find((fault) => fault !== false) };
}
