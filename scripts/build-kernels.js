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
  return `bytesOf("${Buffer.from(bytes).toString("base64")}")`;
}

/** Every worker starts with this, and a loop of this length would set V8's compilers to work. Node 20 needs the loop. */
function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const fused = await compile(KERNELS, KERNELS_MEMORY, "simd,threads,relaxed-simd");
const plain = await compile(KERNELS, KERNELS_MEMORY, "simd,threads");
writeFileSync(`${KERNELS}binaries.js`, `${bytesOf}\nexport const FUSED = ${fused};\nexport const PLAIN = ${plain};\n`);
writeFileSync(`${SIMD}binary.js`, `${bytesOf}\nexport const BINARY = ${await compile(SIMD, SIMD_MEMORY, "simd")};\n`);
