// A video's table of frames, read from its container with nothing decoded.
import {
  CustomSource,
  EncodedPacketSink,
  Input,
  type InputVideoTrack,
  Logging,
  LogLevel,
  MATROSKA,
  MP4,
  QTFF,
  WEBM,
} from "mediabunny";
import type { Size } from "../../core/depth-map.ts";
import { median } from "../../core/median.ts";
import { fileError, viaLibrary } from "../file-error.ts";
import type { Source } from "../source.ts";
import { isCutShort } from "./cut-short.ts";

/** Its size is that of the frames as they are stored. */
export interface Clip extends Size {
  readonly source: Source;
  readonly container: "mov" | "matroska";
  readonly track: InputVideoTrack;
  /** As the container names it. */
  readonly codec: string;
  /** When each frame is shown, in seconds and in order. */
  readonly times: readonly number[];
  /** The frames that decoding can start at, in order. The first frame is one. */
  readonly keys: readonly number[];
  /** The EXIF orientation that stands a frame upright. */
  readonly orientation: number;
  readonly isCut: boolean;
}

/** By the turn clockwise: as it is, and mirrored afterwards. */
const ORIENTATIONS = { 0: [1, 2], 90: [6, 5], 180: [3, 4], 270: [8, 7] };
/** The most frames that H.264 and HEVC may store out of order. */
const REORDERED = 16;

// It would warn of each codec that it does not know, even of those that ffmpeg reads.
Logging.level = LogLevel.Silent;

export async function readClip(source: Source, container: Clip["container"]): Promise<Clip> {
  const isCut = await isCutShort(source, container);
  const input = new Input({
    formats: [MP4, QTFF, WEBM, MATROSKA],
    source: new CustomSource({
      getSize: () => source.size,
      read: (start, end) => source.read(start, end),
      prefetchProfile: "fileSystem",
      // A read ahead that fails is made again when it is needed, and fails then.
      handleUnhandledError: () => {},
    }),
  });
  const track = await viaLibrary(source, () => input.getPrimaryVideoTrack()).catch((error) => {
    if (!isCut) throw error;
  });
  if (!track) {
    const cure =
      "Its index is missing, which an MP4 or MOV keeps at its end. Copy it again or, if the recording broke off, rebuild the index with untrunc and a whole clip by the same camera.";
    const cut = `the video is cut short, and no frame can be found. ${container === "mov" ? cure : "Copy it again."}`;
    throw fileError(source, isCut ? cut : "it holds no video.");
  }
  const { packets, isBroken } = await listPackets(track);
  // Frames before 0 were trimmed away, and are kept only for the decoder.
  const shown = packets.filter(({ time }) => time >= 0).sort((a, b) => a.time - b.time);
  const frames = isCut || isBroken ? beforeGap(shown) : shown;
  if (frames.length === 0) throw fileError(source, "the video is damaged or cut short, and no frame can be read.");
  return {
    source,
    container,
    track,
    codec: (await track.getCodec()) ?? String(await track.getInternalCodecId()),
    width: await track.getCodedWidth(),
    height: await track.getCodedHeight(),
    times: frames.map(({ time }) => time),
    keys: frames.flatMap(({ isKey }, index) => (isKey || index === 0 ? [index] : [])),
    orientation: ORIENTATIONS[await track.getRotation()][Number(await track.getFlip())],
    isCut: isCut || isBroken,
  };
}

interface Packet {
  readonly time: number;
  readonly duration: number;
  readonly isKey: boolean;
}

async function listPackets(track: InputVideoTrack) {
  const packets: Packet[] = [];
  const sink = new EncodedPacketSink(track);
  try {
    let packet = await sink.getFirstPacket({ metadataOnly: true });
    for (; packet; packet = await sink.getNextPacket(packet, { metadataOnly: true })) {
      packets.push({ time: packet.timestamp, duration: packet.duration, isKey: packet.type === "key" });
    }
    return { packets, isBroken: false };
  } catch {
    return { packets, isBroken: true };
  }
}

/** A cut can spare a frame and take those that are shown before it, which would put it out of step with its depth. */
function beforeGap(frames: readonly Packet[]): readonly Packet[] {
  const steps = frames.slice(1).map(({ time }, i) => time - frames[i].time);
  const usual = median(Float32Array.from(frames, ({ duration }, i) => duration || steps[i] || 0));
  const gap = steps.findIndex((step, i) => i >= steps.length - REORDERED && step > 1.5 * usual);
  return gap < 0 ? frames : frames.slice(0, gap + 1);
}
