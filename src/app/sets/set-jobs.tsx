import { Button } from "../controls/buttons.tsx";
import { useJobs } from "../store/jobs.ts";
import { useApp } from "../store/state.ts";
import { canDetectSet, DETECTING_JOB, detectSet, useDetected } from "./detecting.ts";
import { canScore, SCORING_JOB, scoreSet, useScoring } from "./scoring.ts";

/** The work on the whole set that is left to do. The status bar has its progress and its Cancel button. */
export function SetJobs() {
  return (
    <div className="set-jobs">
      <ScoreAll />
      <DetectAll />
    </div>
  );
}

export function ScoreAll() {
  const running = useJobs((jobs) => jobs[SCORING_JOB] !== undefined);
  const finished = useScoring(({ whole }) => whole !== undefined);
  const possible = useApp(canScore);
  return (
    possible &&
    !finished && (
      <Button disabled={running} onClick={scoreSet}>
        {running ? "Scoring…" : "Score all frames"}
      </Button>
    )
  );
}

export function DetectAll() {
  const running = useJobs((jobs) => jobs[DETECTING_JOB] !== undefined);
  const model = useApp((state) => state.model);
  const total = useApp((state) => state.set.frames.length);
  const done = useDetected((all) => all.get(model ?? "")?.done ?? 0);
  const possible = useApp(canDetectSet);
  const label = done === 0 ? "Detect in all frames" : `Detect in the other ${(total - done).toLocaleString("en")}`;
  return (
    possible &&
    done < total && (
      <Button disabled={running} onClick={detectSet}>
        {running ? `Detected ${done.toLocaleString("en")} so far…` : label}
      </Button>
    )
  );
}
