// The worker that holds the network. It imports little, since it starts before the rest of the page has loaded.
import { connectInference } from "../../pipeline/inference/connection.ts";
import type { InferenceStatus } from "../../pipeline/inference/session.ts";

type Listener = (status: InferenceStatus) => void;

let latest: InferenceStatus | undefined;
let onStatus: Listener = (status) => {
  latest = status;
};

export const network = connectInference(
  new Worker(new URL("./inference.worker.ts", import.meta.url), { type: "module" }),
  {
    baseUrl: document.baseURI,
    backend: new URLSearchParams(location.search).get("backend"),
    onStatus: (status) => onStatus(status),
  },
);

/** The one listener hears of the status so far, and then of each new one. */
export function followNetwork(listener: Listener): void {
  onStatus = listener;
  if (latest) listener(latest);
}
