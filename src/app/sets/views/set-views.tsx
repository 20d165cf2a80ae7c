// The Whole set tab.
import { Note } from "../../controls/blocks.tsx";
import { Ranking } from "../../models/ranking.tsx";
import { useInspection } from "../../state/inspection.ts";
import { ScoreAll } from "../set-jobs.tsx";
import { hasPhotos, hasReference, hasTruth, useSetScores } from "../set-results.ts";
import { Breakdowns } from "./breakdowns.tsx";
import { Card } from "./card.tsx";
import { DetectorViews } from "./detector-views.tsx";
import { KeptSets } from "./kept-sets.tsx";
import { Limits } from "./limits.tsx";
import { Comparisons, Means, Skipped } from "./means.tsx";
import { ScoringControls } from "./scoring-controls.tsx";
import "./set-views.css";

export function SetViews() {
  const { whole, isPossible } = useSetScores();
  const inspection = useInspection();
  const truth = hasTruth(inspection);
  const canRank = inspection.files.set.models.length > 1 && hasPhotos(inspection) && inspection.hasNetwork;
  return (
    <div className="set-views">
      {hasReference(inspection) && <ScoringControls />}
      {whole ? (
        <>
          <Means evaluation={whole.evaluation} />
          <KeptSets />
          <Comparisons comparisons={whole.comparisons} />
          <Skipped frames={whole.evaluation.skipped} />
          {whole.breakdowns.length > 0 && <Breakdowns {...whole} />}
        </>
      ) : (
        <Card title="Means" wide>
          {!hasReference(inspection) && (
            <Note>Scores need truth. Drop a folder of it, or rank the frames by their predicted error.</Note>
          )}
          {truth && !isPossible && <Note>The set is scored once it is settled how to read its files.</Note>}
          <ScoreAll />
        </Card>
      )}
      {!whole && <KeptSets />}
      {canRank && (
        <Card title="Ranking with no truth" wide>
          <Ranking />
        </Card>
      )}
      <DetectorViews />
      <Limits evaluation={whole?.evaluation} />
    </div>
  );
}
