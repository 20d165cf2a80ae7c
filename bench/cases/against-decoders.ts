// The cases that time the decoding of 12 megapixels against each format's reference library.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { MADE, PEERS } from "../setup/folders.ts";
import { python } from "../setup/python.ts";
import { compare } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Case } from "./case.ts";

const OURS = join(import.meta.dirname, "..", "decoding", "decode.ts");
const PEER = join(PEERS, "decode.py");
const LIBRARIES: Readonly<Record<string, string>> = {
  ".exr": "OpenEXR",
  ".mat": "SciPy",
  ".tiff": "Pillow, with libtiff",
};

/** By the case's name. Each file is named for its type and its compression. */
const FILES = {
  "exr-zip": "float32-zip.exr",
  "exr-half-zip": "float16-zip.exr",
  "exr-piz": "float32-piz.exr",
  "exr-half-piz": "float16-piz.exr",
  "exr-plain": "float32-no.exr",
  "mat-plain": "float64-none.mat",
  "mat-zlib": "float64-zlib.mat",
  "tiff-lzw": "float32-lzw.tiff",
  "tiff-16-lzw": "uint16-lzw.tiff",
};

/** The process times itself, which leaves its start out. */
function decodingSide(label: string, command: string, ...args: string[]): Side<number> {
  return { label, run: async () => JSON.parse(execFileSync(command, args, { encoding: "utf8" })) };
}

function decodingCase(file: string): Case {
  return {
    aim: 0.25,
    async run() {
      const path = join(MADE, file);
      mkdirSync(MADE, { recursive: true });
      if (!existsSync(path)) execFileSync(python(), [PEER, "write", path]);
      const comparison = await compare({
        ours: decodingSide("ours", process.execPath, "--import", "tsx", OURS, path),
        peers: [decodingSide(LIBRARIES[extname(file)], python(), PEER, "read", path)],
        difference: (ours, peer) => Math.abs(ours / peer - 1),
        tolerance: 1e-9,
      });
      return { ...comparison, adapter: "CPU", software: false, work: `Decoding \`${file}\`, of 4032×3024` };
    },
  };
}

export const DECODING_CASES = Object.fromEntries(
  Object.entries(FILES).map(([name, file]) => [name, decodingCase(file)]),
);
