import { codecs } from "#codecs";
import { readAll } from "./bytes.ts";
import { damaged } from "./file-error.ts";
import type { Source } from "./source.ts";

interface Decoder {
  decode(bytes: Uint8Array, applyOrientation: boolean): { data: Uint8ClampedArray } | null;
}

type Factory = (settings: object) => Promise<Decoder>;

const LIBRARIES = {
  jpeg: () => import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js"),
  webp: () => import("@jsquash/webp/codec/dec/webp_dec.js"),
};

const compiled: Partial<Record<keyof typeof LIBRARIES, WebAssembly.Module>> = {};

/**
 * RGBA from libjpeg or libwebp, with what the library printed. Each photo gets a new instance: one that has failed is
 * not safe to use again, and none gives its memory back.
 */
export async function decodeWithWasm(codec: keyof typeof LIBRARIES, source: Source) {
  const factory = (await LIBRARIES[codec]()).default as Factory;
  compiled[codec] ??= await codecs.compileWasm(codec);
  const module = compiled[codec];
  const instantiateWasm = (imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void) => {
    const instance = new WebAssembly.Instance(module, imports);
    ready(instance);
    return instance.exports;
  };
  const warnings: string[] = [];
  const decoder = await factory({ instantiateWasm, printErr: (line: string) => warnings.push(line) });
  const bytes = await readAll(source);
  try {
    const image = codec === "jpeg" ? decoder.decode(bytes, false) : Reflect.apply(decoder.decode, decoder, [bytes]);
    return { rgba: new Uint8Array(image.data.buffer), warnings };
  } catch {
    throw damaged(source, warnings.at(-1) ?? "it does not decode");
  }
}
