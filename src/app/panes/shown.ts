// What the panes show now: the frame's maps, each layer's content, and the layer in each pane.
import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { useFusion } from "../calibrate/fusion.ts";
import { useCorrection } from "../correct/correction.ts";
import { useEnlarged } from "../exporting/enlarging.tsx";
import { useConsensus } from "../models/consensus.ts";
import { judgedJob, scoringKey, useInspection } from "../state/inspection.ts";
import { useResult } from "../state/results.ts";
import { GUEST_PANE, useView } from "../state/view.ts";
import { useSteadyMaps } from "../steady/frame-work.ts";
import { frameWorker } from "../workers/clients.ts";
import type { Look } from "./content.ts";
import { type DrawnVerdict, frameMaps } from "./frame-maps.ts";
import type { LayerId } from "./layer-names.ts";
import { buildContents, type LayerContents, resolveLayers } from "./layers.ts";
import { autoRanges } from "./ranges.ts";
import { showsEnlarged } from "./relief-layers.ts";

export interface Shown {
  readonly look: Look;
  readonly contents: LayerContents;
  /** One for each pane. */
  readonly layers: readonly (LayerId | undefined)[];
  /** The pictures are of an earlier verdict or step, and the newer is on its way. */
  readonly isBehind: boolean;
}

export function useShown(): Shown | undefined {
  const inspection = useInspection();
  const { drawn, isBehind } = useDrawnVerdict();
  const fusion = useFusion()?.fusion;
  const view = useView(
    useShallow(
      ({ rival, guest, layers, locked, errorUnits, opacity, cloudColour, fieldOfView, light, clay, enlarge }) => {
        return { rival, guest, layers, locked, errorUnits, opacity, cloudColour, fieldOfView, light, clay, enlarge };
      },
    ),
  );
  const asked = [view.guest, ...view.layers];
  const enlarged = useEnlarged(asked.some((id) => showsEnlarged(id, view.enlarge)));
  const consensus = useConsensus(asked.some((id) => id === "consensus" || id === "disagreement"));
  const steady = useSteadyMaps(asked.some((id) => id === "flicker" || id === "steadied"));
  return useMemo(() => {
    const { rival, guest, layers: chosen, locked, errorUnits, ...style } = view;
    const maps = frameMaps(inspection, { drawn, rival, fusion, consensus, enlarged, steady });
    if (!maps) return undefined;
    const ranges = { ...autoRanges(maps), ...locked };
    const look = { ...style, errorUnit: errorUnits[maps.threshold.unit], maps, ranges };
    const contents = buildContents(look);
    const own = resolveLayers(chosen, contents, maps);
    const layers = guest && contents[guest] && !own.includes(guest) ? own.with(GUEST_PANE, guest) : own;
    return { look, contents, layers, isBehind };
  }, [inspection, drawn, isBehind, fusion, consensus, enlarged, steady, view]);
}

/** The verdict, or the correction's step while the Correct panel is open, at the size that it is drawn at. */
function useDrawnVerdict(): { drawn?: DrawnVerdict; isBehind: boolean } {
  const inspection = useInspection();
  const { files, frame, model, threshold, verdict } = inspection;
  const correction = useCorrection();
  const step = useView((view) => view.panel === "correct") && correction?.steps[1] ? correction.step : undefined;
  const job = judgedJob(inspection);
  const subject = JSON.stringify([files.revision, frame?.name, model, threshold.unit]);
  const { data, latest, isRunning } = useResult(
    job &&
      verdict && {
        key: ["enlarged", files.id, verdict.key, step?.iteration, scoringKey(job.plan)],
        quiet: true,
        async run({ signal }) {
          const enlarged = await frameWorker.enlarge(signal, { ...job, detection: verdict.detection, step });
          return { subject, verdict, step, ...enlarged };
        },
      },
    { paced: true },
  );
  return { drawn: verdict && latest?.subject === subject ? latest : undefined, isBehind: isRunning && !data };
}
