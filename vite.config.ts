import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { ISOLATION_HEADERS } from "./src/node/page-headers.ts";

/** `npm run dev` serves the weights and the encoder as the real server does. */
const modelRoutes: Plugin = {
  name: "model-routes",
  async configureServer({ middlewares, ssrLoadModule }) {
    const { siteHandler } = await ssrLoadModule("/src/node/server.ts");
    const { findEncoder, SHIPPED_MODEL } = await ssrLoadModule("/src/node/open-detector.ts");
    const encoder = () => findEncoder().catch(() => undefined);
    const handle = siteHandler({ page: "", weights: SHIPPED_MODEL, encoder, inputs: [] });
    middlewares.use((request, response, next) =>
      /^\/(files|weights|encoder)\//.test(request.url ?? "") ? handle(request, response) : next(),
    );
  },
};

// Each worker is bundled alone, so a library that one loads on demand is another's plain import. That is no fault.
const rolldownOptions = { checks: { ineffectiveDynamicImport: false, bundlerTimings: false } };

/** The page. Its URLs are relative, so it works under any sub-path. */
export default defineConfig({
  base: "./",
  plugins: [react(), modelRoutes],
  server: { headers: ISOLATION_HEADERS },
  worker: { format: "es", rolldownOptions },
  build: { outDir: "dist/page", target: "es2023", chunkSizeWarningLimit: 2000, rolldownOptions },
});
