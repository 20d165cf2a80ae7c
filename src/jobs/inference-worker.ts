import { expose } from "comlink";
import { createDetector } from "../diagnosis/detector.ts";
import { startBackend } from "../network/backends.ts";
import { fetchModel } from "./inference-files.ts";
import { RemoteInference } from "./inference-remote.ts";
import { InferenceSession } from "./inference-session.ts";

/** The inference worker's body. Only the bundler knows the URL of tfjs's SIMD binary. */
export function exposeInference(wasmUrl: string): void {
  expose(
    new RemoteInference(
      ({ baseUrl, backend }, onStatus) =>
        new InferenceSession({
          fetchModel: (onProgress) => fetchModel(baseUrl, onProgress),
          startBackend: (avoidWebGpu) => startBackend({ force: backend, avoidWebGpu, wasm: { wasmUrl } }),
          createDetector,
          onStatus,
        }),
    ),
  );
}
