// The records of a ROS 1 bag. The library's Bag needs the index at the file's end, which a cut recording lacks.
import { extractFields } from "@foxglove/rosbag/dist/cjs/fields.js";
import { Chunk, ChunkInfo, Connection, IndexData, MessageData } from "@foxglove/rosbag/dist/cjs/record.js";
import { readExactly, viewOf } from "../bytes.ts";
import type { Channel, Container, RawMessage, RecordHead } from "./container.ts";
import { decompress } from "./decompress.ts";
import { messageDecoder } from "./messages.ts";

const MAGIC_BYTES = "#ROSBAG V2.0\n".length;
/** A header holds a few numbers, and at most a topic's name. */
const HEAD_BYTES = 1024;

const KINDS: Readonly<Record<number, RecordHead["kind"]>> = {
  [Connection.opcode]: "loose",
  [MessageData.opcode]: "loose",
  [Chunk.opcode]: "chunk",
  [IndexData.opcode]: "index",
  [ChunkInfo.opcode]: "last",
};

/** A record is the length of its header, the header, the length of its data, and the data. */
function recordIn(bytes: Uint8Array) {
  const start = 8 + viewOf(bytes).getUint32(0, true);
  const end = start + viewOf(bytes).getUint32(start - 4, true);
  const fields = extractFields(bytes.subarray(4, start - 4));
  return { fields, opcode: fields.op[0], start, end };
}

export function ros1Container(): Container {
  const channels = new Map<number, Channel>();

  function parse(bytes: Uint8Array, isInChunk = false): RawMessage[] {
    const messages: RawMessage[] = [];
    for (let rest = bytes; rest.length > 0; ) {
      const { fields, opcode, start, end } = recordIn(rest);
      if (end > rest.length) throw new RangeError("a record runs past its chunk");
      const data = rest.subarray(start, end);
      rest = rest.subarray(end);
      if (opcode === Chunk.opcode && !isInChunk) {
        const { compression, size } = new Chunk(fields);
        return parse(compression === "none" || data.length === 0 ? data : decompress(compression, data, size), true);
      }
      if (opcode === MessageData.opcode) {
        const { conn, time } = new MessageData(fields);
        messages.push({ channel: conn, time: time.sec + time.nsec / 1e9, data });
      } else if (opcode === Connection.opcode) {
        const connection = new Connection(fields);
        connection.parseData(data);
        const { conn, topic, type = "", messageDefinition } = connection;
        if (!channels.has(conn))
          channels.set(conn, { topic, type, decode: messageDecoder("ros1msg", messageDefinition) });
      }
    }
    return messages;
  }

  return {
    firstRecord: MAGIC_BYTES,
    channels,
    parse,
    async headAt(source, offset) {
      const head = await readExactly(source, offset, Math.min(HEAD_BYTES, source.size - offset));
      const { fields, opcode, start, end } = recordIn(head);
      const kind = KINDS[opcode] ?? "other";
      const index = kind === "index" ? new IndexData(fields) : undefined;
      const isPlain = kind === "chunk" && new Chunk(fields).compression === "none";
      return {
        kind,
        end: offset + end,
        count: index && [index.conn, index.count],
        inside: isPlain ? offset + start : undefined,
      };
    },
  };
}
