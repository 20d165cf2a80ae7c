// The page's end of the line to the worker that holds the network.
import { type Client, Pool, webThread } from "../workers/pool.ts";
import type { HelperRequest, InferenceSettings, InferenceTasks } from "./serve.ts";
import type { InferenceStatus } from "./session.ts";

/** The page starts the network's threads, since in Firefox `new Worker` within a worker now and then never returns. */
function startHelper({ helper }: HelperRequest): void {
  if (helper) new Worker(new URL("./kernel-helper.ts", import.meta.url), { type: "module" }).postMessage(helper);
}

/** Jobs wait for the network to load, and run one at a time in the order that they were asked for. */
export function connectInference(
  worker: Parameters<typeof webThread>[0],
  { onStatus, ...settings }: InferenceSettings & { onStatus(status: InferenceStatus): void },
): Client<InferenceTasks> {
  worker.addEventListener("message", (event) => startHelper((event as MessageEvent).data));
  const thread = webThread(worker);
  thread.failure.then(({ message }) => onStatus({ state: "failed", message }));
  const { tasks } = new Pool<InferenceTasks>({ spawn: () => thread, holdsState: true });
  // It fails only with the worker, which is reported above.
  tasks.open(undefined, settings, onStatus).catch(() => {});
  return tasks;
}
