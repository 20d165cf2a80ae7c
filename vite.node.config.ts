import { chmodSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const executableBin: Plugin = {
  name: "executable-bin",
  writeBundle: ({ dir }) => chmodSync(`${dir}/cli.js`, 0o755),
};

/** To import a CommonJS file, Node first parses all of it twice, which for tfjs takes longer than to load it. */
const requiredTfjs: Plugin = {
  name: "required-tfjs",
  enforce: "pre",
  resolveId(id, importer) {
    if (!/^@tensorflow\/[^/]+$/.test(id)) return;
    return importer?.startsWith("\0") ? { id, external: true } : `\0${id}.cjs`;
  },
  load: (id) =>
    id.startsWith("\0@tensorflow/") ? `module.exports = require("${id.slice(1, -".cjs".length)}");` : undefined,
};

/** Node takes a millisecond for each module, so these come with all that they import: in two files, and not in fifty. */
const QUICK_START = [
  { name: "frames", test: /src.(dataset.frame-loader|node.(disk|threads))\.ts$/, priority: 1 },
  { name: "sets", test: /src.cli.commands.(evaluate|calibrate)\.ts$/ },
];

/** The command line and the API. Dependencies stay outside the bundle, so they find their own WASM files. */
export default defineConfig({
  publicDir: false,
  plugins: [executableBin, requiredTfjs],
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: {
      input: { cli: "src/cli/main.ts", worker: "src/node/worker.ts", index: "src/index.ts" },
      output: { codeSplitting: { groups: QUICK_START } },
    },
  },
});
