// Has the browser fetch the entry's one lazy chunk along with the entry.
import type { Plugin } from "vite";

export const preloadPage: Plugin = {
  name: "preload-page",
  transformIndexHtml: (_, { chunk }) =>
    chunk?.dynamicImports.map((file) => ({
      tag: "link",
      attrs: { rel: "modulepreload", crossorigin: true, href: `./${file}` },
      injectTo: "head",
    })),
};
