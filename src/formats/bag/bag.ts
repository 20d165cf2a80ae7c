// Finds where a bag's messages lie, from the indexes between its chunks, and reads one chunk at a time.
import { LRUCache } from "lru-cache";
import { ascii, readExactly } from "../bytes.ts";
import { fileError, viaLibrary } from "../file-error.ts";
import type { Source } from "../source.ts";
import type { Container, RawMessage } from "./container.ts";
import { mcapContainer } from "./mcap.ts";
import { ros1Container } from "./ros1.ts";

/** One chunk, or a run of records outside any. */
export interface Block {
  readonly start: number;
  end: number;
  readonly isChunk: boolean;
  /** How many messages it holds, by channel. */
  readonly counts: Map<number, number>;
}

export interface Bag extends Pick<Container, "channels"> {
  readonly source: Source;
  readonly blocks: readonly Block[];
  /** Its records stop before their end. */
  readonly isCut: boolean;
  /** Some block that it has no index for could not be read. */
  readonly isDamaged: boolean;
  read(block: Block): Promise<readonly RawMessage[]>;
}

const LOOSE_BYTES = 2 ** 22;

const bags = new WeakMap<Source, Promise<Bag>>();
/** For all the bags of a thread together. */
const kept = new LRUCache<Block, RawMessage[]>({
  maxSize: 48 * 2 ** 20,
  sizeCalculation: (messages) =>
    Math.min(
      messages.reduce((sum, { data }) => sum + data.length + 100, 1),
      2 ** 24,
    ),
});

export function openBag(source: Source): Promise<Bag> {
  const bag = bags.get(source) ?? indexBag(source);
  bags.set(source, bag);
  return bag;
}

async function containerOf(source: Source): Promise<Container> {
  const magic = ascii(await source.read(0, 13));
  if (magic.startsWith("\x89MCAP0")) return mcapContainer();
  if (magic === "#ROSBAG V2.0\n") return ros1Container();
  throw fileError(source, "it is neither an MCAP file nor a ROS 1 bag of version 2.0.");
}

async function indexBag(source: Source): Promise<Bag> {
  const container = await containerOf(source);
  const { channels } = container;
  const { blocks, isCut } = await findBlocks(source, container);
  async function read(block: Block) {
    const parse = async () => container.parse(await readExactly(source, block.start, block.end - block.start));
    const messages = kept.get(block) ?? (await viaLibrary(source, parse));
    kept.set(block, messages);
    return messages;
  }

  // A cut may have taken a part of the last chunk's index.
  if (isCut) blocks.at(-1)?.counts.clear();
  // A closed file lists its channels again at its end, which spares a search of the chunks.
  const summary = isCut ? [] : blocks.slice(-1).filter(({ isChunk }) => !isChunk);
  for (const block of summary) await read(block).catch(() => {});
  let isDamaged = false;
  for (const block of blocks) {
    const { counts } = block;
    const isIndexed = counts.size > 0;
    if (isIndexed && [...counts.keys()].every((id) => channels.has(id))) continue;
    const messages = await read(block).catch(() => undefined);
    isDamaged ||= !messages && !isIndexed;
    for (const { channel } of isIndexed ? [] : (messages ?? [])) counts.set(channel, (counts.get(channel) ?? 0) + 1);
  }
  return { source, channels, blocks, isCut, isDamaged, read };
}

async function findBlocks(source: Source, container: Container) {
  const blocks: Block[] = [];
  let isClosed = false;
  for (let start = container.firstRecord; start < source.size; ) {
    const head = await container.headAt(source, start).catch(() => undefined);
    if (!head || head.end > source.size) {
      // The whole messages of a chunk that was cut can still be had, unless it is compressed.
      if (head?.inside === undefined) break;
      start = head.inside;
      continue;
    }
    const { kind, end, count } = head;
    const last = blocks.at(-1);
    if (kind === "loose" && last?.end === start && !last.isChunk && end - last.start < LOOSE_BYTES) last.end = end;
    else if (kind === "loose" || kind === "chunk")
      blocks.push({ start, end, isChunk: kind === "chunk", counts: new Map() });
    if (count && last?.isChunk && count[1] < 2 ** 24) last.counts.set(...count);
    isClosed = kind === "last";
    start = end;
  }
  return { blocks, isCut: !isClosed };
}
