// Tells a file's format by its first bytes, and hands it to that format's reader.
import type { Size } from "../core/depth-map.ts";
import { ascii, readAll } from "./bytes.ts";
import { COLMAP_HEADER, openColmap } from "./colmap.ts";
import { openExr } from "./exr/exr.ts";
import { fileError } from "./file-error.ts";
import { openHdf5 } from "./hdf5.ts";
import { openHeic } from "./heic.ts";
import { openJpeg } from "./jpeg.ts";
import { checkBytes } from "./limits.ts";
import { openMat } from "./mat.ts";
import { openNetpbm } from "./netpbm.ts";
import { openNpy } from "./npy.ts";
import { openNpz } from "./npz.ts";
import { openPng } from "./png.ts";
import { openRealSense } from "./realsense.ts";
import { openSintel } from "./sintel.ts";
import type { Source } from "./source.ts";
import { packedArray, type StoredArray } from "./stored-array.ts";
import { openTiff } from "./tiff.ts";
import { openWebp } from "./webp.ts";

interface Format {
  /** Matches the first bytes, one character each. */
  readonly magic: RegExp;
  /** It is read in parts, so the limit on a file's size does not apply. */
  readonly inParts?: boolean;
  open(source: Source, head: Uint8Array): Promise<StoredArray[]>;
}

const videoIn = (container: "mov" | "matroska") => async (source: Source) =>
  (await import("./video/video.ts")).openVideo(source, container);

const FORMATS: readonly Format[] = [
  { magic: /^\x89PNG\r\n/, open: openPng },
  { magic: /^\xff\xd8\xff/, open: openJpeg },
  { magic: /^RIFF.{4}WEBP/s, open: openWebp },
  { magic: /^.{4}ftyp(hei[cxms]|hev[cxms]|m[is]f1)/s, open: openHeic },
  { magic: /^\x93NUMPY/, open: openNpy },
  { magic: /^PK(?![ -~]{2})/, open: openNpz, inParts: true },
  { magic: /^P[2356fF]\s/, open: openNetpbm },
  { magic: /^(II[*+]\0|MM\0[*+])/, open: openTiff },
  { magic: /^v\/1[^ -~]/, open: openExr },
  { magic: /^MATLAB 7\.3/, open: (source) => openHdf5(source, true), inParts: true },
  { magic: /^MATLAB 5/, open: openMat },
  { magic: /^(.{512})?\x89HDF\r\n/s, open: (source) => openHdf5(source, false), inParts: true },
  { magic: /^PIEH/, open: openSintel },
  { magic: /^.{4}(ftyp(?!avi[fs]|crx)|moov|mdat|wide|free)/s, open: videoIn("mov"), inParts: true },
  { magic: /^.E\xdf\xa3/s, open: videoIn("matroska"), inParts: true },
  { magic: COLMAP_HEADER, open: openColmap },
];

/** What people give by mistake. */
const MISTAKES: readonly [RegExp, string][] = [
  [/^$/, "the file is empty."],
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer, not the file itself. Run git lfs pull."],
  [/^\s*<(!doctype|html)/i, "it is a web page, perhaps from a download that failed."],
  [/^ply\s/, "it is a point cloud or a mesh, not a depth map."],
  [/^\x80[^ -~]/, "it is a Python pickle. Save the array with numpy.save instead."],
  [/^(.\x8b|7z\xbc|Rar!|.{257}ustar)/s, "it is an archive, and only ZIP can be opened. Unpack it first."],
  [/^(GIF8|BM|.{4}ftypavi[fs])/s, "it is a GIF, BMP or AVIF picture. Save it as JPEG or PNG."],
  [/^(\x89MCAP|#ROSBAG)/, "it is a bag. Open it as a set's photos or depth, named .mcap or .bag and outside any ZIP."],
  [
    /^SQLite format/,
    "it is a database. Convert a ROS 2 bag to MCAP with ros2 bag convert, or unpack it with examples/bag_to_folders.py.",
  ],
  [/^RIFF.{4}AVI/s, "it is an AVI video. Convert it with: ffmpeg -i IN.avi -crf 15 OUT.mp4"],
  [/^[\s -~]+$/, "it is text, not a photo or a depth map."],
];

const HEAD_BYTES = 2 ** 18;

/** A file's arrays, from its header. The format is told by content. A headerless file needs its `sidecar`, or its photo's size. */
export async function openFile(file: Source, sidecar?: Source, photo?: Size): Promise<StoredArray[]> {
  if (file.topic) return file.topic.open();
  // One read of a small file is cheaper than several of its parts.
  const head = file.size <= HEAD_BYTES ? await readAll(file) : await file.read(0, HEAD_BYTES);
  const source = withHead(file, head);
  const text = ascii(head, 0, 520);
  const format = FORMATS.find(({ magic }) => magic.test(text));
  const mistake = format ? undefined : MISTAKES.find(([magic]) => magic.test(text))?.[1];
  if (!format?.inParts && !mistake) checkBytes(source);
  if (sidecar) return openRealSense(source, sidecar);
  if (format) return format.open(source, head);
  // ETH3D's truth is bare floats, under its photo's very name.
  if (photo && file.size === 4 * photo.width * photo.height) {
    return [packedArray(source, 0, { shape: [photo.height, photo.width], type: "float32" })];
  }
  if (/\.raw$/i.test(file.path)) {
    throw fileError(file, "a raw file does not say its size. Give it with its NAME_metadata.csv beside it.");
  }
  const bare = file.size % 4 === 0 ? " If it holds bare floats, as ETH3D's truth does, give its photo too." : "";
  throw fileError(file, mistake ?? `it is not a photo or a depth map in a format that can be read.${bare}`);
}

function withHead(file: Source, head: Uint8Array): Source {
  const read = async (start: number, end: number) =>
    Math.min(end, file.size) <= head.length ? head.slice(start, end) : file.read(start, end);
  const { path, size, isOnDisk, givesCopies } = file;
  return { path, size, isOnDisk, givesCopies, read, readInto: file.readInto?.bind(file) };
}
