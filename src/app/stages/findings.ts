import { create } from "zustand";
import { isInDoubt, isReviewed, predictionOf, thresholdOf, treatmentOf } from "../store/selectors.ts";
import { type AppState, useApp, type Verdict } from "../store/state.ts";
import { library } from "../workers/clients.ts";
import type { Findings } from "../workers/findings.ts";
import type { SubjectRef } from "../workers/library.ts";
import { plainOrigin } from "./frames.ts";
import { stage } from "./stage.ts";

interface KeptFindings extends Pick<AppState, "origin" | "model"> {
  readonly verdict?: Verdict;
  readonly findings?: Findings;
}

const useKept = create<KeptFindings>(() => ({}));

/** The last frame's figures stay, marked as stale, for the moment that the next take. So the panel does not jump. */
export function useFindings(): { findings?: Findings; stale: boolean } {
  const { findings, origin, model, verdict } = useKept();
  const stale = useApp((state) => state.origin !== origin || state.model !== model || state.verdict !== verdict);
  return { findings, stale };
}

/** Undefined too while the frame on show is from files that have been replaced. */
export function subjectOf(state: AppState): SubjectRef | undefined {
  const { origin, protocol } = state;
  const model = predictionOf(state)?.model;
  if (origin?.set !== state.set || model === undefined) return undefined;
  return { origin: plainOrigin(origin), model, treatment: treatmentOf(state), protocol };
}

/** Whether figures that rest on the truth may be shown. */
export function trustsTruth(state: AppState): boolean {
  return isReviewed(state) && !isInDoubt(state, "score");
}

export function startFindingsStage(): void {
  stage(
    (state) => {
      const { value, unit } = thresholdOf(state);
      return [state.set, state.origin, state.model, state.verdict, treatmentOf(state), state.protocol, value, unit];
    },
    async (state) => {
      const { origin, model, verdict } = state;
      if (origin && origin.set !== state.set) return;
      const subject = subjectOf(state);
      const findings = subject && (await library.findings(subject, thresholdOf(state), verdict));
      useKept.setState({ origin, model, verdict, findings });
    },
  );
}
