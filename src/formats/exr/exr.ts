// OpenEXR files.
import { checkBytes } from "../limits.ts";
import type { Source } from "../source.ts";
import type { StoredArray } from "../stored-array.ts";
import { pixelBytes } from "./chunks.ts";
import { decodeChannels } from "./decode.ts";
import { readParts } from "./header.ts";

/** What renderers call their depth pass, the surest name first. */
const DEPTH_NAMES = [/^Z$/i, /(^|\.)depth(\.[ZVYR])?$/i, /^[VY]$/, /^RGB$/, /^R$/];

/** Each channel is an array, and so are R, G and B together: depth is often written to all three. */
export async function openExr(source: Source, head: Uint8Array): Promise<StoredArray[]> {
  const parts = readParts(source, head);
  const arrays = parts.flatMap((part): StoredArray[] => {
    const { width, height, channels } = part;
    checkBytes(source, width * height * pixelBytes(channels));
    const qualified = (name: string) => (parts.length > 1 && !name.includes(".") ? `${part.name}.${name}` : name);
    const single = channels.map((channel) => ({
      key: qualified(channel.name),
      shape: [height, width],
      type: channel.type,
      read: async () => (await decodeChannels(source, part, [channel]))[0],
    }));
    const colours = ["R", "G", "B"].flatMap((name) => channels.filter((channel) => qualified(channel.name) === name));
    if (colours.length < 3) return single;

    async function read() {
      const [red, green, blue] = await decodeChannels(source, part, colours);
      const rgb = new Float32Array(width * height * 3);
      for (let i = 0; i < red.length; i++) {
        rgb[3 * i] = red[i];
        rgb[3 * i + 1] = green[i];
        rgb[3 * i + 2] = blue[i];
      }
      return rgb;
    }
    return [...single, { key: "RGB", shape: [height, width, 3], axes: "hwc", type: colours[0].type, read }];
  });
  const depth = DEPTH_NAMES.map((name) => arrays.filter(({ key = "" }) => name.test(key))).find(
    (found) => found.length > 0,
  );
  return arrays.map((array) => (depth?.length === 1 && array === depth[0] ? { ...array, preferred: true } : array));
}
