// MCAP's records. The library's indexed reader needs the summary at the file's end, which a cut recording lacks.
import { McapRecordBuilder, McapStreamReader, Opcode, type TypedMcapRecords } from "@mcap/core";
import { readExactly, viewOf } from "../bytes.ts";
import type { Channel, Container, RawMessage, RecordHead } from "./container.ts";
import { decompress } from "./decompress.ts";
import { messageDecoder } from "./messages.ts";

const MAGIC_BYTES = 8;
const HEAD_BYTES = 9;
/** Before a chunk's compression: its two times, its size and its checksum. */
const COMPRESSION_AT = HEAD_BYTES + 28;
const INDEX_ENTRY_BYTES = 16;

const KINDS: Readonly<Record<number, RecordHead["kind"]>> = {
  [Opcode.SCHEMA]: "loose",
  [Opcode.CHANNEL]: "loose",
  [Opcode.MESSAGE]: "loose",
  [Opcode.CHUNK]: "chunk",
  [Opcode.MESSAGE_INDEX]: "index",
  [Opcode.FOOTER]: "last",
};

const decompressHandlers = Object.fromEntries(
  ["zstd", "lz4"].map((name) => [name, (bytes: Uint8Array, size: bigint) => decompress(name, bytes, Number(size))]),
);

export function mcapContainer(): Container {
  const schemas = new Map<number, TypedMcapRecords["Schema"]>();
  const channels = new Map<number, Channel>();
  // The stream reader wants to see a channel before its messages.
  const known = new McapRecordBuilder();

  function addChannel(record: TypedMcapRecords["Channel"]): void {
    known.writeChannel(record);
    const { name = "", encoding = "", data } = schemas.get(record.schemaId) ?? {};
    const decode = messageDecoder(encoding, new TextDecoder().decode(data));
    channels.set(record.id, { topic: record.topic, type: name.replace("/msg/", "/"), decode });
  }

  return {
    firstRecord: MAGIC_BYTES,
    channels,

    async headAt(source, offset) {
      const view = viewOf(await readExactly(source, offset, Math.min(COMPRESSION_AT + 4, source.size - offset)));
      const [opcode, end] = [view.getUint8(0), offset + HEAD_BYTES + Number(view.getBigUint64(1, true))];
      if (opcode === 0) throw new Error("no record starts here");
      const kind = KINDS[opcode] ?? "other";
      if (kind === "index")
        return { kind, end, count: [view.getUint16(9, true), view.getUint32(11, true) / INDEX_ENTRY_BYTES] };
      const isPlain = kind === "chunk" && view.getUint32(COMPRESSION_AT, true) === 0;
      return { kind, end, inside: isPlain ? offset + COMPRESSION_AT + 12 : undefined };
    },

    parse(bytes) {
      const reader = new McapStreamReader({ noMagicPrefix: true, decompressHandlers });
      reader.append(known.buffer);
      reader.append(bytes);
      const messages: RawMessage[] = [];
      for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
        if (record.type === "Schema") schemas.set(record.id, record);
        if (record.type === "Channel" && !channels.has(record.id)) addChannel(record);
        if (record.type === "Message")
          messages.push({ channel: record.channelId, time: Number(record.logTime) / 1e9, data: record.data });
      }
      return messages;
    },
  };
}
