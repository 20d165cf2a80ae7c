// A frame as a decoder gives it, and its colours. Both hosts convert here, so that they get the same pixels.
import type { Photo, Size } from "../../core/depth-map.ts";
import { BLOCK, CHANNEL_BYTES, CHANNEL_PICKS, CHANNEL_ROWS, COLOUR_MATRIX, FIRST } from "../../core/simd/layout.ts";
import { simd } from "../../core/simd/simd.ts";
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

/** As `COLOUR_MATRIX` takes it. */
function matrixOf({ bits, matrix, fullRange }: RawFrame): number[] {
  const one = 65_536;
  if (matrix === "rgb") return [one, 0, 0, 0, 0, one, 0, 0, 0, 0, one, 0];
  const [unit, top] = [2 ** (bits - 8), 2 ** bits - 1];
  const [red, blue] = weightsOf(matrix);
  const [black, grey] = [fullRange ? 0 : 16 * unit, 128 * unit];
  const fixed = (factor: number, range: number) => Math.round((factor * 255 * one) / (fullRange ? top : range * unit));
  const [ofY, redOfV, blueOfU] = [fixed(1, 219), fixed(2 - 2 * red, 224), fixed(2 - 2 * blue, 224)];
  const [greenOfV, greenOfU] = [red * redOfV, blue * blueOfU].map((part) => Math.round(part / (1 - red - blue)));
  const row = (ofU: number, ofV: number) => [ofY, ofU, ofV, one / 2 - black * ofY - grey * (ofU + ofV)];
  return [...row(0, redOfV), ...row(-greenOfU, -greenOfV), ...row(blueOfU, 0)];
}

export function toRgb(frame: RawFrame): Photo {
  const { width, height, samples, channels, halved } = frame;
  const size = samples.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  const memory = new Uint8Array(simd.memory.buffer);
  const planes = channels.map(({ offset, stride, step }, i) => {
    const [across, down] = i === 0 ? [0, 0] : halved;
    return { start: size * offset, rowBytes: size * stride, down, byteAt: (x: number) => (x >> across) * step * size };
  });
  new Int32Array(memory.buffer, COLOUR_MATRIX).set(matrixOf(frame));
  // A pick of 16 or more gives 0.
  const picks = planes
    .slice(0, 2)
    .flatMap(({ byteAt }) => Array.from({ length: 16 }, (_, i) => (i % 4 < size ? byteAt(i >> 2) + (i % 4) : 255)));
  memory.set(picks, CHANNEL_PICKS);
  const rgb = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    for (let left = 0; left < width; left += BLOCK) {
      const count = Math.min(BLOCK, width - left);
      for (let i = 0; i < planes.length; i++) {
        const { start, rowBytes, down, byteAt } = planes[i];
        const from = start + (row >> down) * rowBytes + byteAt(left);
        memory.set(bytes.subarray(from, from + byteAt(count - 1) + size), CHANNEL_ROWS + i * CHANNEL_BYTES);
      }
      simd.mixColours(count, planes[0].byteAt(4), planes[1].byteAt(4));
      rgb.set(memory.subarray(FIRST, FIRST + 3 * count), 3 * (row * width + left));
    }
  }
  return { width, height, rgb };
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
