import { defineConfig } from "vite";

/** The command line and the API. Dependencies stay outside the bundle, so they find their own WASM files. */
export default defineConfig({
  publicDir: false,
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: { input: { cli: "src/cli/main.ts", index: "src/index.ts" } },
  },
});
