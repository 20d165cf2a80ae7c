// The pixels of ROS's Image and CompressedImage messages.
import type { Size } from "../../core/depth-map.ts";
import { viewOf } from "../bytes.ts";
import { damaged, fileError } from "../file-error.ts";
import { imagesIn, readImage, readRgb } from "../layout.ts";
import { checkPixels } from "../limits.ts";
import { openFile } from "../open-file.ts";
import { type Source, sourceFromBytes } from "../source.ts";
import type { Values, ValueType } from "../stored-map.ts";
import { bytesPerValue, valuesFromBytes } from "../values.ts";
import { toRgb } from "../video/raw-frame.ts";
import type { CompressedImage, RawImage } from "./messages.ts";

/** A picture has three channels of bytes, and anything else has one channel. */
export interface BagImage extends Size {
  readonly type: ValueType;
  readonly values: Values;
}

/** The bytes of a pixel, and where its red, green and blue lie. */
const COLOURS: Readonly<Record<string, readonly [number, ...number[]]>> = {
  rgb8: [3, 0, 1, 2],
  bgr8: [3, 2, 1, 0],
  "8uc3": [3, 2, 1, 0],
  rgba8: [4, 0, 1, 2],
  bgra8: [4, 2, 1, 0],
  "8uc4": [4, 2, 1, 0],
  mono8: [1, 0, 0, 0],
  "8uc1": [1, 0, 0, 0],
};
/** Where Y, U and V lie in the four bytes of two pixels. */
const PAIRED: Readonly<Record<string, readonly number[]>> = {
  yuv422: [1, 0, 2],
  uyvy: [1, 0, 2],
  yuv422_yuy2: [0, 1, 3],
  yuyv: [0, 1, 3],
};
const NUMBERS: Readonly<Record<string, ValueType>> = {
  "16uc1": "uint16",
  mono16: "uint16",
  "32fc1": "float32",
  "64fc1": "float64",
};
/** Before the PNG of a compressedDepth: a number for its format, and the two that its floats were packed with. */
const DEPTH_HEADER_BYTES = 12;

export async function decodeImage(source: Source, message: RawImage | CompressedImage): Promise<BagImage> {
  return "encoding" in message ? unpack(source, message) : decompressImage(source, message);
}

function unpack(source: Source, message: RawImage): BagImage {
  const { width, height, step: stride, data } = message;
  checkPixels(source, message);
  const encoding = message.encoding.toLowerCase();
  const [type, paired, [step, ...colours] = [2]] = [NUMBERS[encoding], PAIRED[encoding], COLOURS[encoding]];
  if (!type && !paired && colours.length === 0)
    throw fileError(
      source,
      `its encoding, ${message.encoding}, cannot be read. Record it as rgb8, mono8, 16UC1 or 32FC1.`,
    );
  const length = width * (type ? bytesPerValue(type) : step);
  if (stride < length || data.length < stride * (height - 1) + length) throw damaged(source, "an image lacks pixels");
  if (type) {
    const rows = new Uint8Array(length * height);
    for (let y = 0; y < height; y++) rows.set(data.subarray(y * stride, y * stride + length), y * length);
    return { width, height, type, values: valuesFromBytes(rows, type, !message.is_bigendian) };
  }
  const channels = (paired ?? colours).map((offset, i) => ({ offset, stride, step: paired && i > 0 ? 4 : step }));
  const layout = paired ? { halved: [1, 0] as const } : { halved: [0, 0] as const, matrix: "rgb" };
  return {
    width,
    height,
    type: "uint8",
    values: toRgb({ width, height, samples: data, bits: 8, channels, ...layout }).rgb,
  };
}

async function decompressImage(source: Source, { format, data }: CompressedImage): Promise<BagImage> {
  if (/rvl|h26[45]|hevc|theora/i.test(format))
    throw fileError(source, `its format, ${format}, cannot be read. Record it raw, or as JPEG or PNG.`);
  const hasHeader = format.includes("compressedDepth") && data[0] !== 0x89;
  const file = sourceFromBytes(source.path, data.subarray(hasHeader ? DEPTH_HEADER_BYTES : 0));
  const [image] = imagesIn(await openFile(file));
  const { width, height, channels } = image.layout;
  const { type } = image.array;
  if (type === "uint8" || channels > 1) {
    const { rgb } = await readRgb(file, image);
    // OpenCV saved it, and took the first channel for blue.
    const values = format.includes("compressed rgb") ? rgb.map((_, i) => rgb[i + 2 - 2 * (i % 3)]) : rgb;
    return { width, height, type: "uint8", values };
  }
  const values = await readImage(file, image.array, image.layout, 0);
  if (!hasHeader || !format.startsWith("32F")) return { width, height, type, values };
  const [factor, offset] = [4, 8].map((at) => viewOf(data).getFloat32(at, true));
  const metres = new Float32Array(values).map((inverse) => (inverse ? factor / (inverse - offset) : Number.NaN));
  return { width, height, type: "float32", values: metres };
}
