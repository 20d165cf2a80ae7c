// Compiles the WASM kernels into a module of bytes, so that both hosts and the tests get them by a plain import.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const FOLDER = fileURLToPath(new URL("../src/network/kernels/wasm/", import.meta.url));
/** As MOST_PAGES in layout.ts. */
const MEMORY = ["--importMemory", "--sharedMemory", "--maximumMemory", "32768"];
/** It warns that JavaScript cannot pass vectors, but only the kernels pass them. */
const QUIET = ["--disableWarning", "112"];

/** Small functions sit in the inner loops. AssemblyScript's own mark for inlining is not TypeScript, so it cannot be linted. */
class InlineSmallFunctions {
  afterCompile(module) {
    this.binaryen.setAlwaysInlineMaxSize(120);
    module.runPasses(["inlining"]);
  }
}

async function compile(features) {
  let bytes;
  const options = ["-O3", "--runtime", "stub", ...MEMORY, ...QUIET, "--enable", features, "--outFile", "kernels.wasm"];
  const { error } = await asc.main(["assembly/index.ts", "--baseDir", FOLDER, ...options], {
    stderr: process.stderr,
    transforms: [InlineSmallFunctions],
    writeFile(_name, contents) {
      bytes = contents;
    },
  });
  if (error) throw error;
  return `new Uint8Array([${bytes}])`;
}

const [fused, plain] = [await compile("simd,threads,relaxed-simd"), await compile("simd,threads")];
writeFileSync(`${FOLDER}binaries.js`, `export const FUSED = ${fused};\nexport const PLAIN = ${plain};\n`);
