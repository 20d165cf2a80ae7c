// A bag's cameras: the lens from CameraInfo, and the poses from tf or odometry.
import { openBag } from "../../formats/bag/bag.ts";
import type { CameraInfo } from "../../formats/bag/messages.ts";
import { frameName, type Link, type Survey, surveyOf } from "../../formats/bag/survey.ts";
import type { Camera, Pose } from "../../geometry/camera.ts";
import { openCvDistortion } from "../../geometry/distortion.ts";
import { compose, invertPose } from "../../geometry/projection.ts";
import { poseAt, poseFrom } from "../../geometry/trajectory.ts";
import { groupBy } from "../pairing/group-by.ts";
import type { Column, Item } from "../pairing/items.ts";
import type { CameraClue } from "./book.ts";

const IDENTITY = poseFrom([0, 0, 0, 0, 0, 0, 1]);

export async function bagClues(photos: readonly Item[], columns: readonly Column[], notes: string[]) {
  const clues = new Map<Item, CameraClue>();
  for (const [{ topic }, items] of groupBy(photos, ({ file }) => file.source)) {
    if (!topic) continue;
    const survey = await surveyOf(await openBag(topic.bag));
    const [frame, lens] = [survey.images.get(topic.name)?.frame ?? "", lensOf(survey, topic.name)];
    const path = pathOf(survey, frame);
    const topicIn = (role: string) =>
      columns
        .find((column) => column.role === role)
        ?.items.find(({ file }) => file.source.topic?.bag.path === topic.bag.path)?.file.source.topic;
    const depth = columns.some(({ role }) => role === "sensor") ? topicIn("sensor") : topicIn("truth");
    const depthCamera = lens && depth && depthCameraOf(survey, depth.name, frame, items[0].time ?? 0);
    for (const item of items) {
      const pose = path?.at(item.time ?? 0);
      clues.set(item, { ...(lens && { lens }), ...(pose && { pose }), ...(depthCamera && { depthCamera }) });
    }
    if (path) notes.push(`${topic.bag.path}: poses come from ${path.topic}, as those of ${frame} in ${path.world}.`);
  }
  return clues;
}

/** The CameraInfo beside an image's topic, or else one of its frame. RealSense's Viewer keeps it one folder aside. */
function lensOf({ images, lenses }: Survey, topic: string): Camera | undefined {
  const above = (name: string, levels: number) => `${name.split("/").slice(0, -levels).join("/")}/`;
  const own = topic.replace(/\/compressed(Depth)?$/, "");
  const tests: ((name: string, info: CameraInfo) => boolean)[] = [
    (name) => above(name, 1) === above(own, 1),
    (name) => above(name, 1) === `${above(own, 2)}info/`,
    (_, { header }) => header.frame_id !== "" && frameName(header.frame_id) === images.get(topic)?.frame,
  ];
  const [, info] = tests.flatMap((test) => [...lenses].filter((entry) => test(...entry)))[0] ?? [];
  // An uncalibrated camera gives zeros.
  if (!info || !(info.k[0] > 0 && info.width > 0)) return undefined;
  const { width, height, k, p, d, distortion_model: model } = info;
  if (/rect/.test(topic) && p[0] > 0) return { width, height, fx: p[0], fy: p[5], cx: p[2], cy: p[6] };
  const isFisheye = /equidistant|fisheye|kannala/i.test(model);
  const distortion = /inverse|ftheta/i.test(model) ? undefined : openCvDistortion(Array.from(d), isFisheye);
  return { width, height, fx: k[0], fy: k[4], cx: k[2], cy: k[5], ...(distortion && { distortion }) };
}

function depthCameraOf(survey: Survey, topic: string, photoFrame: string, time: number) {
  const [frame = "", lens] = [survey.images.get(topic)?.frame, lensOf(survey, topic)];
  const toPhoto =
    frame === photoFrame || /aligned|registered/.test(topic) ? undefined : between(survey, photoFrame, frame, time);
  return lens && toPhoto && { ...lens, toPhoto };
}

/** From the frame upwards. */
function chainOf({ transforms }: Survey, frame: string): Link[] {
  const chain: Link[] = [];
  for (let link = transforms.get(frame); link && !chain.includes(link); link = transforms.get(link.parent))
    chain.push(link);
  return chain;
}

const moving = new WeakMap<Link, boolean>();

/** A fixed mount may be published once, or over and over. */
function moves(link: Link): boolean {
  const [first] = link.samples;
  if (!moving.has(link))
    moving.set(
      link,
      link.samples.some((one) => one.some((value, i) => i > 0 && value !== first[i])),
    );
  return moving.get(link) === true && !link.topic.endsWith("tf_static");
}

function along(chain: readonly Link[], time: number): Pose | undefined {
  let pose = IDENTITY;
  for (const link of chain) {
    const step = moves(link) ? poseAt(link.samples, time) : poseFrom(link.samples[link.samples.length - 1].slice(1));
    if (!step) return undefined;
    pose = compose(step, pose);
  }
  return pose.every(Number.isFinite) ? pose : undefined;
}

/** The pose of `frame` in `base`, through the links that the two do not share. */
function between(survey: Survey, base: string, frame: string, time: number): Pose | undefined {
  const [ofBase, ofFrame] = [chainOf(survey, base), chainOf(survey, frame)];
  if ((ofBase.at(-1)?.parent ?? base) !== (ofFrame.at(-1)?.parent ?? frame)) return undefined;
  const up = along(
    ofFrame.filter((link) => !ofBase.includes(link)),
    time,
  );
  const down = along(
    ofBase.filter((link) => !ofFrame.includes(link)),
    time,
  );
  return up && down && compose(invertPose(down), up);
}

/** Undefined where nothing tells how the camera moves, since it may then be carried by hand. */
function pathOf(survey: Survey, frame: string) {
  const whole = chainOf(survey, frame);
  // The map's frame jumps when a loop closes, and odom's is smooth.
  const smooth = whole.findIndex(({ parent }) => /(^|\/)odom/.test(parent));
  const chain = smooth < 0 ? whole : whole.slice(0, smooth + 1);
  const links = [chain[0]?.child ?? frame, ...chain.map(({ parent }) => parent)];
  const carrier = [...survey.odometry.values()].find(
    (link) => moves(link) && between(survey, link.child, frame, link.samples[link.samples.length >> 1][0]),
  );
  const top = chain.findLast(moves);
  // Joints move too, so tf gives the whole path only where it reaches past the frame that odometry tracks.
  if (top && (!carrier || links.includes(carrier.parent) || smooth >= 0))
    return { topic: top.topic, world: links.at(-1), at: (time: number) => along(chain, time) };
  if (!carrier) return undefined;
  const at = (time: number) => {
    const [body, mount] = [along([carrier], time), between(survey, carrier.child, frame, time)];
    return body && mount && compose(body, mount);
  };
  return { topic: carrier.topic, world: carrier.parent, at };
}
