// The body of the browser's worker that holds the network.
import type { Threads } from "../../network/kernels/wasm/engine.ts";
import { fetchModel } from "./fetch-model.ts";
import { type HelperRequest, serveInference } from "./serve.ts";

const threads: Threads = {
  // Only an isolated page may share memory among workers, and a browser may withhold that even there.
  cores: self.crossOriginIsolated && "SharedArrayBuffer" in self ? navigator.hardwareConcurrency : 1,
  spawn: (helper) => self.postMessage({ helper } satisfies HelperRequest),
};

/** It loads while the weights do. A browser also keeps the compiled code of an import, but not of a worker's entry. */
const networkCode = () => import("./network-code.ts");

/** Only the bundler knows the URL of tfjs's SIMD binary. */
export function exposeInference(wasmUrl: string): void {
  // The page is busy with its own start, and asks for the network only later. A failure is told then.
  networkCode().catch(() => {});
  serveInference(({ baseUrl, backend }) => ({
    fetchModel: (onProgress) => fetchModel(baseUrl, onProgress),
    async startBackend(avoidWebGpu) {
      return (await networkCode()).startBackend({ force: backend, avoidWebGpu, wasm: { wasmUrl, threads } });
    },
    createDetector: async (kernels, files) => (await networkCode()).createDetector(kernels, files),
  }));
}
