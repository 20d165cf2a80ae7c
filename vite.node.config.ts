import { chmodSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const executableBin: Plugin = {
  name: "executable-bin",
  writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755),
};

/** The command line and the API. Dependencies stay outside the bundle, so they find their own WASM files. */
export default defineConfig({
  publicDir: false,
  plugins: [executableBin],
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: { input: { cli: "src/cli/main.ts", worker: "src/cli/threads/worker.ts", index: "src/index.ts" } },
  },
});
