// The worker's end of the line between the page and the network.
import type { Endpoint } from "comlink";
import type { HelperData } from "../../network/kernels/wasm/engine.ts";
import { NETWORK_TASKS, type NetworkContext } from "../network-tasks.ts";
import { serveTasks } from "../workers/serve.ts";
import { InferenceSession, type SessionParts } from "./session.ts";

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

export type InferenceTasks = ReturnType<typeof serveInference>;

export interface HelperRequest {
  readonly helper?: HelperData;
}
