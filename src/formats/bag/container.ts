// What MCAP and ROS 1 bags have in common: a run of records, most of them chunks of messages with an index after each.
import type { Source } from "../source.ts";

export interface Channel {
  readonly topic: string;
  /** As ROS 1 names it, such as sensor_msgs/Image. */
  readonly type: string;
  decode(data: Uint8Array): unknown;
}

export interface RawMessage {
  readonly channel: number;
  /** When it was recorded, in seconds. */
  readonly time: number;
  readonly data: Uint8Array;
}

export interface RecordHead {
  /** A "loose" record is one that a chunk could hold. The "last" kind ends a file that was closed. */
  readonly kind: "chunk" | "loose" | "index" | "last" | "other";
  readonly end: number;
  /** Of an index: how many messages of which channel the chunk before it holds. */
  readonly count?: readonly [channel: number, messages: number];
  /** Where the records of a chunk that is not compressed start. */
  readonly inside?: number;
}

export interface Container {
  readonly firstRecord: number;
  /** By id. It grows as records are parsed. */
  readonly channels: ReadonlyMap<number, Channel>;
  /** Throws where no record starts. */
  headAt(source: Source, offset: number): Promise<RecordHead>;
  /** Takes one chunk, or a run of loose records. */
  parse(bytes: Uint8Array): RawMessage[];
}
