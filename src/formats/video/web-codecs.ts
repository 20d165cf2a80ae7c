// The browser's side of `#video-decoder`.
import { type VideoSample, VideoSampleSink } from "mediabunny";
import { fileError } from "../file-error.ts";
import { halvingOf, packedRgb, type RawFrame, type VideoDecoding } from "./raw-frame.ts";

export const decodeVideo: VideoDecoding = async function* ({ source, track, codec, times }, key, first) {
  if (!(await track.canDecode())) {
    const cure = "Use the command line, or convert it with: ffmpeg -i IN -c:v libvpx-vp9 -crf 15 -b:v 0 OUT.webm";
    throw fileError(source, `this browser cannot decode its codec (${codec}). ${cure}`);
  }
  // A browser fills missing tags with guesses of its own.
  const tags = await track.getColorSpace();
  const from = ((times[first - 1] ?? Number.NEGATIVE_INFINITY) + times[first]) / 2;
  for await (const sample of new VideoSampleSink(track).samples(times[key])) {
    const time = sample.timestamp;
    const frame = await (time > from ? copied(sample, tags) : Promise.resolve(undefined)).finally(() => sample.close());
    yield { time, frame };
  }
};

async function copied(sample: VideoSample, { matrix, fullRange }: VideoColorSpaceInit): Promise<RawFrame> {
  const { width, height } = sample.visibleRect;
  const format = sample.format ?? "";
  // Some decoders keep their planes to themselves.
  if (!/^(I4|NV12)/.test(format) || matrix === "rgb") {
    const samples = new Uint8Array(4 * width * height);
    await sample.copyTo(samples, { format: "RGBX" });
    return packedRgb({ width, height }, samples);
  }
  const bits = Number(/P(1\d)$/.exec(format)?.[1] ?? 8);
  const buffer = new ArrayBuffer(sample.allocationSize());
  const samples = bits > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer);
  const [y, u, v] = (await sample.copyTo(buffer)).map(({ offset, stride }) => ({
    offset: offset / samples.BYTES_PER_ELEMENT,
    stride: stride / samples.BYTES_PER_ELEMENT,
    step: 1,
  }));
  const channels = format === "NV12" ? [y, { ...u, step: 2 }, { ...u, offset: u.offset + 1, step: 2 }] : [y, u, v];
  return { width, height, samples, bits, channels, halved: halvingOf(format), matrix, fullRange };
}
