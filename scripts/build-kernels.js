// Compiles each folder of AssemblyScript into a module of bytes, so that both hosts and the tests get it by a plain import.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const KERNELS = fileURLToPath(new URL("../src/network/kernels/wasm/", import.meta.url));
/** As MOST_PAGES in their layout.ts. */
const KERNELS_MEMORY = ["--importMemory", "--sharedMemory", "--maximumMemory", "32768"];
const SIMD = fileURLToPath(new URL("../src/core/simd/", import.meta.url));
const SIMD_MEMORY = ["--initialMemory", "10"];
/** It warns that JavaScript cannot pass vectors, but only the kernels pass them. */
const QUIET = ["--disableWarning", "112"];

/** Small functions sit in the inner loops. AssemblyScript's own mark for inlining is not TypeScript, so it cannot be linted. */
class InlineSmallFunctions {
  afterCompile(module) {
    this.binaryen.setAlwaysInlineMaxSize(120);
    module.runPasses(["inlining"]);
  }
}

async function compile(folder, memory, features) {
  let bytes;
  const options = ["-O3", "--runtime", "stub", ...memory, ...QUIET, "--enable", features, "--outFile", "kernels.wasm"];
  const { error } = await asc.main(["assembly/index.ts", "--baseDir", folder, ...options], {
    stderr: process.stderr,
    transforms: [InlineSmallFunctions],
    writeFile(_name, contents) {
      bytes = contents;
    },
  });
  if (error) throw error;
  // Every worker parses this, and a list of numbers would take it several times as long.
  return `Uint8Array.from(atob("${Buffer.from(bytes).toString("base64")}"), (char) => char.charCodeAt(0))`;
}

const fused = await compile(KERNELS, KERNELS_MEMORY, "simd,threads,relaxed-simd");
const plain = await compile(KERNELS, KERNELS_MEMORY, "simd,threads");
writeFileSync(`${KERNELS}binaries.js`, `export const FUSED = ${fused};\nexport const PLAIN = ${plain};\n`);
writeFileSync(`${SIMD}binary.js`, `export const BINARY = ${await compile(SIMD, SIMD_MEMORY, "simd")};\n`);
