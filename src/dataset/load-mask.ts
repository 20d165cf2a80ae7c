// Reads the mask that scores may be kept to.
import type { Plane } from "../core/depth-map.ts";
import type { FileCache } from "./file-cache.ts";
import type { FileRef } from "./frame.ts";
import type { Failure } from "./loaded-frame.ts";
import { messageFor } from "./pairing/found-files.ts";
import { sameShape, type Target } from "./placement/place.ts";

/** Every value but 0, and every colour but black, is inside. JPEG leaves noise in the black, so there the bright half is. */
export async function loadMask(files: FileCache, file: FileRef, target?: Target): Promise<Plane | Failure> {
  const fail = (message: string): Failure => ({ role: "mask", message });
  try {
    const { stored } = await files.map(file, { usual: /(^|\.)mask$/i, colours: "packed" });
    const { width, height, values } = stored;
    if (target && !sameShape(stored, target)) {
      const sizes = `${width}×${height}, another aspect ratio than ${target.path} at ${target.width}×${target.height}`;
      return fail(`${file.path}: this mask is ${sizes}.`);
    }
    const isLossy = /\.jpe?g$/i.test(file.path);
    const data = new Float32Array(values.length);
    for (let i = 0; i < data.length; i++) if (isLossy ? values[i] & 0x808080 : values[i]) data[i] = 1;
    return { width, height, data };
  } catch (error) {
    return fail(messageFor(file.path, error));
  }
}
