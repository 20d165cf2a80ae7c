import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { leanTfjs } from "./scripts/page/lean-tfjs.ts";
import { licenceNotices } from "./scripts/page/licence-notices.ts";
import { preloadPage } from "./scripts/page/preload-page.ts";
import { thinEntry } from "./scripts/page/thin-entry.ts";
import { wholeLibrary } from "./scripts/page/whole-library.ts";
import { ISOLATION_HEADERS } from "./src/node/page-headers.ts";
import { OFFLINE_WORKER } from "./src/pipeline/site-contents.ts";

/** `npm run dev` serves the weights and the encoder as the real server does. */
const modelRoutes: Plugin = {
  name: "model-routes",
  async configureServer({ middlewares, ssrLoadModule }) {
    const { siteHandler } = await ssrLoadModule("/src/node/server.ts");
    const { findEncoder, SHIPPED_MODEL } = await ssrLoadModule("/src/node/open-detector.ts");
    const encoder = () => findEncoder().catch(() => undefined);
    const handle = siteHandler({ page: "", weights: SHIPPED_MODEL, encoder, files: [] });
    middlewares.use((request, response, next) =>
      /^\/(files|weights|encoder)\//.test(request.url ?? "") ? handle(request, response) : next(),
    );
  },
};

// Each worker is bundled alone, so a library that one loads on demand is another's plain import. That is no fault.
const checks = { ineffectiveDynamicImport: false, bundlerTimings: false };

/** Else zod tries `new Function` in each worker, which the page's policy forbids. It must be told before any schema is made. */
const banner = "globalThis.__zod_globalConfig ??= { jitless: true };";

/** V8 reads a script faster if each of its characters fits a byte. */
const output = { banner, charset: "ascii" } as const;

/** It is 2 MB, four workers use it, and its licence asks that it can be replaced. */
const libheif = wholeLibrary("libheif", "libheif-js/libheif-wasm/libheif-bundle.mjs");
const licences = licenceNotices("licences.txt", ["@fontsource-variable/inter", "libheif-js"]);

const entryFileNames = ({ name }: { name: string }) =>
  `${name}.js` === OFFLINE_WORKER ? OFFLINE_WORKER : "assets/[name]-[hash].js";

/** The entry, the first screen, and all that open files need at once: each comes in one request. */
const codeSplitting = {
  groups: [
    { name: "entry", tags: ["$initial" as const], priority: 2 },
    { name: "page", test: /app[\\/]page\.tsx$/, priority: 1 },
    { name: "workspace", test: /[\\/](workspace|export-menu)\.tsx$/ },
  ],
};

/** The page. Its URLs are relative, so it works under any sub-path. */
export default defineConfig({
  base: "./",
  plugins: [react(), modelRoutes, preloadPage, libheif.write, licences.collect, licences.write],
  server: { headers: ISOLATION_HEADERS },
  worker: {
    format: "es",
    plugins: () => [leanTfjs, thinEntry(), libheif.link, licences.collect],
    rolldownOptions: { checks, output: { ...output, entryFileNames } },
  },
  build: {
    outDir: "dist/page",
    target: "es2023",
    // The page's policy allows no data: URL.
    assetsInlineLimit: 0,
    // Vite never asks again for a part's styles that have failed to load.
    cssCodeSplit: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { checks, output: { ...output, codeSplitting } },
  },
});
