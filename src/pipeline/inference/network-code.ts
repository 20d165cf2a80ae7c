// The bulk of the code of the browser's worker that holds the network.
export { startBackend } from "../../network/backends.ts";
export { createDetector } from "../../verdict/detector.ts";
