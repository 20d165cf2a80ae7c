// From the open files to a loaded, reviewed and scored frame.
import { runJob } from "../store/jobs.ts";
import { hasNetwork, isCurrent } from "../store/selectors.ts";
import { type AppState, NO_RESULTS, useApp } from "../store/state.ts";
import { library } from "../workers/clients.ts";
import type { Origin } from "../workers/library.ts";
import { stage } from "./stage.ts";

/** Only what the worker needs: the state's own origin also holds the whole set. */
export function plainOrigin({ frame, options }: Origin): Origin {
  return { frame, options };
}

export function startFrameStages(): void {
  stage(({ set, index, options }) => [set, index, options], loadFrame);
  stage((state) => [state.set, state.options, isCurrent(state), hasNetwork(state)], review);
  stage(({ origin, treatments, protocol }) => [origin, treatments, protocol], score);
}

async function loadFrame({ set, index, options, treatments, protocol }: AppState): Promise<void> {
  const frame = set.frames[index];
  if (!frame) return useApp.setState({ ...NO_RESULTS, loaded: undefined, origin: undefined, questions: [] });
  // The scores come along, because they hold the alignment that the panes draw with.
  const result = await runJob("load", `Reading ${frame.name}`, () =>
    Promise.all([library.load({ frame, options }), library.score({ frame, options }, treatments, protocol)]),
  );
  // A frame that the user has already stepped past is still shown, so that a held arrow key plays the set.
  if (!result || useApp.getState().set !== set) return;
  const [loaded, scores] = result;
  useApp.setState({ ...NO_RESULTS, ...scores, loaded, origin: { frame, options, set, index } });
}

async function review(state: AppState, signal: AbortSignal): Promise<void> {
  // The frame on show comes first.
  if (!isCurrent(state)) return;
  const { set, options } = state;
  const questions = await library.review(options, hasNetwork(state) && set.frames.some(({ photo }) => photo));
  if (!signal.aborted) useApp.setState({ questions, reviewed: { set, options } });
}

async function score({ origin, treatments, protocol }: AppState): Promise<void> {
  if (!origin) return;
  const scores = await library.score(plainOrigin(origin), treatments, protocol);
  if (useApp.getState().origin === origin) useApp.setState(scores);
}
