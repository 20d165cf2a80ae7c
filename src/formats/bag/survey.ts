// One pass through a bag, for what pairing needs: each image's stamp, the lenses, and the transforms between frames.
// A message that does not decode costs only itself.
import { orNothing } from "../../core/or-nothing.ts";
import type { PoseSample } from "../../geometry/trajectory.ts";
import type { Bag } from "./bag.ts";
import type { Channel, RawMessage } from "./container.ts";
import {
  type CameraInfo,
  type Odometry,
  type Quaternion,
  type Stamped,
  stampOf,
  type Transforms,
  type Vector,
} from "./messages.ts";

/** Where a frame lies in its parent, over time. */
export interface Link {
  readonly topic: string;
  readonly parent: string;
  readonly child: string;
  readonly samples: PoseSample[];
}

export interface Survey {
  /** By topic. A message that cannot be read has the time NaN. */
  readonly images: ReadonlyMap<string, { frame: string; readonly times: number[] }>;
  /** The first of each topic. */
  readonly lenses: ReadonlyMap<string, CameraInfo>;
  /** By child. */
  readonly transforms: ReadonlyMap<string, Link>;
  /** By topic. */
  readonly odometry: ReadonlyMap<string, Link>;
}

export const isImage = ({ type }: Channel) => /^sensor_msgs\/(Compressed)?Image$/.test(type);
export const frameName = (name: string) => name.replace(/^\//, "");

const surveys = new WeakMap<Bag, Promise<Survey>>();

export function surveyOf(bag: Bag): Promise<Survey> {
  const survey = surveys.get(bag) ?? makeSurvey(bag);
  surveys.set(bag, survey);
  return survey;
}

async function makeSurvey({ blocks, channels, read }: Bag): Promise<Survey> {
  const images = new Map<string, { frame: string; times: number[] }>();
  const lenses = new Map<string, CameraInfo>();
  const [transforms, odometry] = [new Map<string, Link>(), new Map<string, Link>()];

  function take(channel: Channel, { data, time }: RawMessage): void {
    const { topic, type, decode } = channel;
    const link = (
      links: Map<string, Link>,
      moved: Stamped & { child_frame_id: string },
      at: Vector,
      turn: Quaternion,
    ) => {
      const [parent, child] = [moved.header.frame_id, moved.child_frame_id].map(frameName);
      const key = links === transforms ? child : topic;
      const own = links.get(key) ?? { topic, parent, child, samples: [] };
      links.set(key, own);
      if (own.parent === parent)
        own.samples.push([stampOf(moved, time), at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]);
    };
    if (type === "sensor_msgs/CameraInfo" && !lenses.has(topic)) lenses.set(topic, decode(data) as CameraInfo);
    if (type === "tf2_msgs/TFMessage" || type === "tf/tfMessage") {
      for (const one of (decode(data) as Transforms).transforms)
        link(transforms, one, one.transform.translation, one.transform.rotation);
    }
    if (type === "nav_msgs/Odometry") {
      const message = decode(data) as Odometry;
      link(odometry, message, message.pose.pose.position, message.pose.pose.orientation);
    }
  }

  for (const block of blocks) {
    const messages = await read(block).catch((): RawMessage[] => []);
    for (const [id, count] of block.counts) {
      const channel = channels.get(id);
      if (!channel) continue;
      const own = messages.filter((message) => message.channel === id);
      if (!isImage(channel)) {
        for (const message of own) orNothing(() => take(channel, message));
        continue;
      }
      const found = images.get(channel.topic) ?? { frame: "", times: [] };
      images.set(channel.topic, found);
      for (let i = 0; i < count; i++) {
        const stamped = orNothing(() => channel.decode(own[i].data) as Stamped);
        found.frame ||= frameName(stamped?.header.frame_id ?? "");
        found.times.push(stamped ? stampOf(stamped, own[i].time) : Number.NaN);
      }
    }
  }
  for (const { samples } of [...transforms.values(), ...odometry.values()]) samples.sort((a, b) => a[0] - b[0]);
  return { images, lenses, transforms, odometry };
}
