import { Note } from "../../controls/blocks.tsx";
import { useApp } from "../../store/state.ts";
import { canScore, hasTruth, useScoring } from "../scoring.ts";
import { ScoreAll } from "../set-jobs.tsx";
import { Breakdowns } from "./breakdowns.tsx";
import { Card } from "./card.tsx";
import { DetectorViews } from "./detector-views.tsx";
import { Comparisons, Means, Skipped } from "./means.tsx";
import "./set-views.css";

export function SetViews() {
  const whole = useScoring((scoring) => scoring.whole);
  const [truth, possible] = [useApp(hasTruth), useApp(canScore)];
  return (
    <div className="set-views">
      {whole ? (
        <>
          <Means evaluation={whole.evaluation} />
          <Comparisons comparisons={whole.comparisons} />
          <Skipped frames={whole.evaluation.skipped} />
          {whole.breakdowns.length > 0 && <Breakdowns {...whole} />}
        </>
      ) : (
        <Card title="Means" wide>
          {!truth && <Note>Scores need truth. Drop a folder of it, or rank the frames by their predicted error.</Note>}
          {truth && !possible && <Note>The set is scored once it is settled how to read its files.</Note>}
          <ScoreAll />
        </Card>
      )}
      <DetectorViews />
    </div>
  );
}
