// WebKit runs a worker's entry again when a lazy chunk imports it, and the second copy then answers with none of the
// first one's state. So what such chunks share with an entry goes into a chunk of its own.
import type { Plugin } from "vite";

/** The others have nothing lazy that shares their code, and a service worker must be one file. */
const SPLIT = /(tasks|inference)\.worker\.ts$/;

/** What the first verdict waits for comes in one request. */
const FIRST_NEEDED: Record<string, RegExp> = { tasks: /(sha256\.ts|mozjpeg_dec\.js)$/, inference: /network-code\.ts$/ };

export function thinEntry(): Plugin {
  let entry = "";
  return {
    name: "thin-entry",
    options({ input }) {
      entry = String(input);
    },
    outputOptions(options) {
      const name = SPLIT.exec(entry)?.[1];
      if (!name) return null;
      const groups = [
        { name, test: (id: string) => !SPLIT.test(id), tags: ["$initial" as const], priority: 1 },
        { name: `${name}-first`, test: FIRST_NEEDED[name] },
      ];
      return { ...options, codeSplitting: { groups } };
    },
    generateBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
      const imported = new Set(chunks.flatMap(({ imports, dynamicImports }) => [...imports, ...dynamicImports]));
      if (chunks.some(({ isEntry, fileName }) => isEntry && imported.has(fileName))) {
        this.error(`A chunk imports ${entry}. Add that worker to thin-entry.ts.`);
      }
    },
  };
}
