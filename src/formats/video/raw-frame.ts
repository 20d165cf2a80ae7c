// A frame as a decoder gives it, and its colours. Both hosts convert here, so that they get the same pixels.
import type { Photo, Size } from "../../core/depth-map.ts";
import type { Clip } from "./clip.ts";

/** Where one channel's samples lie. */
export interface Channel {
  readonly offset: number;
  readonly stride: number;
  readonly step: number;
}

export interface RawFrame extends Size {
  readonly samples: Uint8Array | Uint16Array;
  readonly bits: number;
  /** Y, U and V, or red, green and blue where the matrix is "rgb". */
  readonly channels: readonly Channel[];
  /** How often the last two channels are halved, across and down. */
  readonly halved: readonly [number, number];
  /** As WebCodecs or ffmpeg names it. */
  readonly matrix?: string | null;
  readonly fullRange?: boolean | null;
}

/**
 * What each host supplies as `#video-decoder`. It gives the time of every frame from the key frame `key` on, in the
 * order in which they are shown, with the pixels of those from `first` on. It leaves out what it cannot decode.
 */
export type VideoDecoding = (
  clip: Clip,
  key: number,
  first: number,
) => AsyncGenerator<{ readonly time: number; readonly frame?: RawFrame }, void>;

/** The shares of red and blue in the brightness. With no tag it is BT.601, by which ffmpeg and OpenCV write and read. */
function weightsOf(matrix: RawFrame["matrix"]): [number, number] {
  return matrix === "bt709" ? [0.2126, 0.0722] : matrix?.startsWith("bt2020") ? [0.2627, 0.0593] : [0.299, 0.114];
}

export function toRgb(frame: RawFrame): Photo {
  const { width, height, samples, bits, channels, halved, matrix, fullRange } = frame;
  const rgb = new Uint8ClampedArray(width * height * 3);
  const [unit, top] = [2 ** (bits - 8), 2 ** bits - 1];
  const [red, blue] = weightsOf(matrix);
  const [black, grey] = [fullRange ? 0 : 16 * unit, 128 * unit];
  // In 16 binary places, since whole numbers are twice as fast here.
  const fixed = (factor: number, range: number) =>
    Math.round((factor * 255 * 65_536) / (fullRange ? top : range * unit));
  const [ofY, redOfV, blueOfU] = [fixed(1, 219), fixed(2 - 2 * red, 224), fixed(2 - 2 * blue, 224)];
  const [greenOfV, greenOfU] = [red * redOfV, blue * blueOfU].map((part) => Math.round(part / (1 - red - blue)));
  const [{ step: yStep }, { step: colourStep }] = channels;
  const [across, down] = halved;
  const isRgb = matrix === "rgb";
  for (let row = 0, out = 0; row < height; row++) {
    const [yRow, uRow, vRow] = channels.map(({ offset, stride }, i) => offset + (i ? row >> down : row) * stride);
    for (let x = 0; x < width; x++, out += 3) {
      const at = (x >> across) * colourStep;
      if (isRgb) {
        rgb[out] = samples[yRow + at];
        rgb[out + 1] = samples[uRow + at];
        rgb[out + 2] = samples[vRow + at];
        continue;
      }
      const y = (samples[yRow + x * yStep] - black) * ofY + 32_768;
      const u = samples[uRow + at] - grey;
      const v = samples[vRow + at] - grey;
      rgb[out] = (y + redOfV * v) >> 16;
      rgb[out + 1] = (y - greenOfU * u - greenOfV * v) >> 16;
      rgb[out + 2] = (y + blueOfU * u) >> 16;
    }
  }
  return { width, height, rgb: new Uint8Array(rgb.buffer) };
}

/** By the digits in a pixel format's name. */
export function halvingOf(format: string): RawFrame["halved"] {
  return /420|NV12/.test(format) ? [1, 1] : /422/.test(format) ? [1, 0] : [0, 0];
}

export function packedRgb(size: Size, samples: Uint8Array): RawFrame {
  const { width, height } = size;
  const step = samples.length / (width * height);
  const channels = [0, 1, 2].map((offset) => ({ offset, step, stride: step * width }));
  return { width, height, samples, bits: 8, channels, halved: [0, 0], matrix: "rgb" };
}
