// Node's side of `#video-decoder`: the ffmpeg on the PATH, which pipes out raw frames and logs what each one is.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileError } from "../formats/file-error.ts";
import type { Clip } from "../formats/video/clip.ts";
import { halvingOf, packedRgb, type RawFrame, type VideoDecoding } from "../formats/video/raw-frame.ts";

const INSTALL =
  "Install it with apt install ffmpeg, brew install ffmpeg or winget install ffmpeg, or open the video in the page.";
/** ffmpeg converts any other to the nearest of these. */
const FORMATS = ["420", "422", "444"].flatMap((kind) => [`yuv${kind}p`, `yuvj${kind}p`, `yuv${kind}p10le`]);
/** ffmpeg seeks to this many seconds before the time that it is given, in case frames are stored out of order. */
const SEEK_MARGIN = 3 / 23;
const NO_DECODER = /decoder \(codec .*\) not found|no decoder found|doesn't support hardware accelerated/i;

export const decodeVideo: VideoDecoding = async function* (clip, key, first) {
  const { source, times } = clip;
  if (!source.isOnDisk) throw fileError(source, "ffmpeg cannot read a video inside a ZIP. Unpack it first.");
  const from = Math.round(1e6 * (first === 0 ? times[0] - 1e-3 : (times[first - 1] + times[first]) / 2));
  const child = spawn("ffmpeg", argumentsFor(clip, key, from), { stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn").catch(({ code, message }) => {
    throw fileError(
      source,
      `reading a video needs ffmpeg, ${code === "ENOENT" ? "which is not on the PATH" : `which does not start (${message})`}. ${INSTALL}`,
    );
  });
  const pipes = [child.stdout, child.stderr] as Socket[];
  const readExactly = byteReader(child.stdout);
  // A decoder that waits for its next call must not keep the program from ending.
  child.unref();
  try {
    let shown: { time: number; format: string; width: number; height: number } | undefined;
    let [hasFrames, complaint] = [false, ""];
    for await (const line of createInterface({ input: child.stderr })) {
      complaint ||= /\[(?:error|fatal)\] (.*)/.exec(line)?.[1] ?? "";
      if (NO_DECODER.test(line))
        throw fileError(source, `this ffmpeg cannot decode its codec (${clip.codec}). Install a full build of ffmpeg.`);
      const [, time, format, width, height] = / pts: *(-?\d+) .* fmt:(\w+) .* s:(\d+)x(\d+) /.exec(line) ?? [];
      if (format) shown = { time: Number(time), format, width: Number(width), height: Number(height) };
      const [, range, matrix] = / color_range:(\w+) color_space:(\w+)/.exec(line) ?? [];
      if (!shown || !range) continue;
      const layout = shown.time >= from ? layoutOf(shown, matrix, range === "pc") : undefined;
      if (layout && !(await readExactly(new Uint8Array(layout.samples.buffer)))) return;
      for (const pipe of pipes) if (!pipe.destroyed) pipe.unref();
      yield { time: shown.time / 1e6, frame: layout };
      for (const pipe of pipes) if (!pipe.destroyed) pipe.ref();
      [shown, hasFrames] = [undefined, true];
    }
    if (!hasFrames && key === 0) throw fileError(source, `ffmpeg cannot decode its start (${complaint}).`);
  } finally {
    child.kill("SIGKILL");
    for (const pipe of pipes) pipe.destroy();
  }
};

/** `from` is in microseconds. */
function argumentsFor({ source, container, times, keys, track, width, height }: Clip, key: number, from: number) {
  const nextKey = times[keys.find((later) => later > key) ?? times.length - 1];
  const start = Math.min(times[key] + SEEK_MARGIN + 0.01, (times[key] + nextKey) / 2 + 1e-4);
  const filters = `scale=${width}:${height},format=${[...FORMATS, "rgb24"].join("|")},settb=AVTB,showinfo=checksum=0`;
  return [
    ...["-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info", "-copyts", "-noautorotate"],
    // Without this, ffmpeg paints over damage, and gives frames that were never filmed. Half a frame at a cut is no damage.
    ...["-xerror", "-fflags", "+discardcorrupt"],
    ...(key > 0 ? ["-noaccurate_seek", "-seek_timestamp", "1", "-ss", start.toFixed(6)] : []),
    // Times are then those that Mediabunny lists, also in a trimmed clip.
    ...(container === "mov" ? ["-advanced_editlist", "0"] : []),
    ...["-protocol_whitelist", "file", "-f", container, "-i", `file:${resolve(source.path)}`],
    ...["-map", `0:v:${track.number - 1}`, "-vf", `${filters},select=gte(pts\\,${from}),setpts=N/TB`],
    // One frame a second, in and out, so none is dropped or repeated. The flag for that has changed between versions.
    ...["-r", "1", "-threads", "1", "-f", "rawvideo", "-flush_packets", "1", "pipe:1"],
  ];
}

/** With room for the samples, which are still to be read. */
function layoutOf(shown: { format: string; width: number; height: number }, matrix: string, isFull: boolean): RawFrame {
  const { format, width, height } = shown;
  if (format === "rgb24") return packedRgb(shown, new Uint8Array(3 * width * height));
  const halved = halvingOf(format);
  const [across, down] = [width, height].map((length, axis) => Math.ceil(length / 2 ** halved[axis]));
  const bits = format.includes("10") ? 10 : 8;
  const samples = new (bits > 8 ? Uint16Array : Uint8Array)(width * height + 2 * across * down);
  const channels = [
    { offset: 0, stride: width, step: 1 },
    ...[0, 1].map((plane) => ({ offset: width * height + plane * across * down, stride: across, step: 1 })),
  ];
  return { width, height, samples, bits, channels, halved, matrix, fullRange: isFull || format.startsWith("yuvj") };
}

/** Gives a function that fills an array from the stream, and says whether the stream had enough. */
function byteReader(stream: AsyncIterable<Uint8Array>) {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  return async (target: Uint8Array): Promise<boolean> => {
    for (let filled = 0; filled < target.length; ) {
      if (rest.length === 0) {
        const { done, value } = await chunks.next();
        if (done) return false;
        rest = value;
      }
      const part = rest.subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    return true;
  };
}
