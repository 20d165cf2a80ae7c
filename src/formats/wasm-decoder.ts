// Runs the JPEG and WebP decoders.
import { LRUCache } from "lru-cache";
import { codecs } from "#codecs";
import { readAll } from "./bytes.ts";
import { damaged } from "./file-error.ts";
import type { Source } from "./source.ts";

type Codec = "jpeg" | "webp";

interface Instance {
  decode(bytes: Uint8Array): ImageData | null;
  /** What the library has printed. */
  readonly warnings: string[];
}

/** An instance never gives memory back, so one that has decoded more than this many bytes at once is let go. */
const KEEP_UP_TO = 2 ** 26;
/** A smaller one serves a set's next photo, since fresh memory is slow to touch. */
const KEPT_MS = 5000;

const compiled: Partial<Record<Codec, WebAssembly.Module>> = {};
const idle = new LRUCache<Codec, Instance>({ max: 2, ttl: KEPT_MS, ttlAutopurge: true });

/** RGBA from libjpeg or libwebp, with the library's warnings. */
export async function decodeWithWasm(codec: Codec, source: Source): Promise<{ rgba: Uint8Array; warnings: string[] }> {
  const bytes = await readAll(source);
  const instance = idle.get(codec) ?? (await instantiate(codec));
  // One that has failed is not safe to use again.
  idle.delete(codec);
  let image: ImageData | null = null;
  try {
    image = instance.decode(bytes);
  } catch {
    // It has printed its reason.
  }
  const warnings = instance.warnings.splice(0);
  if (!image) throw damaged(source, warnings.at(-1) ?? "it does not decode");
  if (image.data.length <= KEEP_UP_TO) idle.set(codec, instance);
  return { rgba: new Uint8Array(image.data.buffer), warnings };
}

async function instantiate(codec: Codec): Promise<Instance> {
  compiled[codec] ??= await codecs.compileWasm(codec);
  const module = compiled[codec];
  const warnings: string[] = [];
  const settings = {
    printErr: (line: string) => warnings.push(line),
    instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      ready(instance);
      return instance.exports;
    },
  };
  if (codec === "webp") {
    const webp = await (await import("@jsquash/webp/codec/dec/webp_dec.js")).default(settings);
    return { decode: (bytes) => webp.decode(bytes as BufferSource), warnings };
  }
  const jpeg = await (await import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js")).default(settings);
  return { decode: (bytes) => jpeg.decode(bytes as BufferSource, false), warnings };
}
