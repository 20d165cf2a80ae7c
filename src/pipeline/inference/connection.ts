// Both ends of the line between the page and the worker that holds the network.
import type { Endpoint } from "comlink";
import type { HelperData } from "../../network/kernels/wasm/engine.ts";
import { NETWORK_TASKS, type NetworkContext } from "../network-tasks.ts";
import { type Client, Pool, webThread } from "../workers/pool.ts";
import { serveTasks } from "../workers/serve.ts";
import { InferenceSession, type InferenceStatus, type SessionParts } from "./session.ts";

export interface InferenceSettings {
  /** The absolute URL under which `weights/` and `encoder/` lie. */
  readonly baseUrl: string;
  /** Forces a backend, as the user typed its name. */
  readonly backend?: string | null;
}

type OnStatus = SessionParts["onStatus"];

export function serveInference(
  partsFor: (settings: InferenceSettings) => Omit<SessionParts, "onStatus">,
  endpoint?: Endpoint,
) {
  let session: InferenceSession;
  const tasks = {
    ...NETWORK_TASKS,
    open(_: NetworkContext, settings: InferenceSettings, onStatus: OnStatus) {
      session = new InferenceSession({ ...partsFor(settings), onStatus });
    },
    /** Loads the network again, as after the user has supplied the encoder. */
    reload: () => session.reload(),
  };
  serveTasks<NetworkContext>(tasks, { withDetector: (signal, job) => session.use(signal, job) }, { endpoint });
  return tasks;
}

type InferenceTasks = ReturnType<typeof serveInference>;

export interface HelperRequest {
  readonly helper?: HelperData;
}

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
