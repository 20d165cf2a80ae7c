// Decodes ROS messages by the definitions that a bag carries, and names the parts of them that are used.
import { parse } from "@foxglove/rosmsg";
import { MessageReader } from "@foxglove/rosmsg2-serialization";
import { ros1Decoder } from "./ros1-messages.ts";

export interface Stamped {
  readonly header: { readonly frame_id: string; readonly stamp: { readonly sec: number; readonly nsec: number } };
}

export interface RawImage extends Stamped {
  readonly width: number;
  readonly height: number;
  readonly encoding: string;
  readonly is_bigendian: number;
  readonly step: number;
  readonly data: Uint8Array;
}

export interface CompressedImage extends Stamped {
  readonly format: string;
  readonly data: Uint8Array;
}

/** ROS 1 writes d, k and p in capitals, and its fields are given in lower case here. */
export interface CameraInfo extends Stamped {
  readonly width: number;
  readonly height: number;
  readonly distortion_model: string;
  readonly d: ArrayLike<number>;
  readonly k: ArrayLike<number>;
  readonly p: ArrayLike<number>;
}

export type Vector = Readonly<Record<"x" | "y" | "z", number>>;
export type Quaternion = Vector & { readonly w: number };

export interface Transforms {
  readonly transforms: readonly (Stamped & {
    readonly child_frame_id: string;
    readonly transform: { readonly translation: Vector; readonly rotation: Quaternion };
  })[];
}

export interface Odometry extends Stamped {
  readonly child_frame_id: string;
  readonly pose: { readonly pose: { readonly position: Vector; readonly orientation: Quaternion } };
}

/** In seconds. A driver that stamps nothing leaves the time of recording. */
export function stampOf({ header: { stamp } }: Stamped, recorded: number): number {
  return stamp.sec + stamp.nsec / 1e9 || recorded;
}

/** The definition is parsed at the first message, since most topics are never read. */
export function messageDecoder(encoding: string, definition: string): (data: Uint8Array) => unknown {
  let decode: ((data: Uint8Array) => unknown) | undefined;
  const create = () => {
    if (encoding === "ros1msg") return ros1Decoder(parse(definition));
    if (encoding !== "ros2msg" || !definition.trim())
      throw new Error(
        `its messages are defined in ${definition.trim() ? encoding : "no way"}, and not as ros1msg or ros2msg`,
      );
    const reader = new MessageReader(parse(definition, { ros2: true }), { timeType: "sec,nsec" });
    return (data: Uint8Array) => reader.readMessage(data);
  };
  return (data) => {
    decode ??= create();
    return decode(data);
  };
}
