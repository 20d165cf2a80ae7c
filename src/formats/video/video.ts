// Reads MP4, MOV, WebM and Matroska as a stack of upright pictures.
import { decodeVideo } from "#video-decoder";
import { fileError } from "../file-error.ts";
import { checkPixels } from "../limits.ts";
import { orient, orientedSize } from "../orient.ts";
import type { Source } from "../source.ts";
import type { StoredArray } from "../stored-array.ts";
import { type Clip, readClip } from "./clip.ts";
import { FrameReader } from "./frame-reader.ts";
import { toRgb } from "./raw-frame.ts";

export async function openVideo(source: Source, container: Clip["container"]): Promise<StoredArray[]> {
  const clip = await readClip(source, container);
  checkPixels(source, clip);
  const { times, keys, orientation } = clip;
  const reader = new FrameReader(clip, decodeVideo);
  const { width, height } = orientedSize(clip, orientation);
  const last = times.length - 1;
  const end = `it ends with frame ${last}, at ${(times[last] - times[0]).toFixed(2)} s`;
  const video: StoredArray = {
    shape: [times.length, height, width, 3],
    axes: "nhwc",
    type: "uint8",
    lossy: true,
    recording: {
      // A clip may well fade in from black.
      typical: keys[keys.length >> 1],
      turned: orientation,
      timeline: async () => ({
        keys,
        times: times.map((time) => time - times[0]),
        fault: clip.isCut ? `the video is cut short: ${end}.` : undefined,
      }),
    },
    async read(slab) {
      const frame = await reader.read(slab?.index ?? 0);
      if (frame.width !== clip.width || frame.height !== clip.height) {
        const sizes = `${frame.width}×${frame.height}, and the video is ${clip.width}×${clip.height}`;
        throw fileError(source, `frame ${slab?.index ?? 0} is ${sizes}. Convert it to one size with ffmpeg.`);
      }
      return orient(toRgb(frame).rgb, clip, orientation);
    },
  };
  return [video];
}
