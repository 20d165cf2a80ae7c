// Reads, reviews and scores the frame on show.
import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { type Frame, isFilmed } from "../../dataset/frame.ts";
import type { InferenceStatus } from "../../pipeline/inference/session.ts";
import { largestImage } from "../../pipeline/run.ts";
import { outcomeOf } from "../../pipeline/workers/serve.ts";
import { FULL_ABILITIES } from "../../verdict/abilities.ts";
import { frameWorker, network, setFramePixels, viewer } from "../workers/clients.ts";
import { withEvidence } from "./evidence-plan.ts";
import { scoringKey } from "./inspection.ts";
import { rest, useResult, within } from "./results.ts";
import { useView } from "./view.ts";
import { useWanted } from "./wanted.ts";

const NONE = [] as const;
/** Only the badge follows the progress, or each step of it would draw the whole page again. */
const LOADING: InferenceStatus = { state: "loading", loaded: 0, total: 0 };
/** Nothing is drawn in a tab that is hidden, or for a frame that does not load. */
const LONGEST_FIRST_PICTURE_MS = 3000;

export type FrameOnShow = ReturnType<typeof useFrameOnShow>;

export function useFrameOnShow() {
  const [files, asked, index, model, points, measuring] = useWanted(
    useShallow((own) => [own.files, own.plan, own.index, own.model, own.points, own.measuring] as const),
  );
  const status = useView(({ network }) => (network.state === "loading" ? LOADING : network));
  const hasNetwork = status.state === "loading" || status.state === "ready";
  const frame: Frame | undefined = files.set.frames[index];
  const isPictured = useFirstPicture(files.revision, frame);

  const review = useResult(
    frame && {
      key: ["review", files.id, asked.options, asked.protocol, hasNetwork],
      async run({ signal }) {
        const job = { frame, options: asked.options, protocol: asked.protocol, hasNetwork };
        const found = await frameWorker.review(signal, job, async (view) => {
          const { photoKey, camera, focalLength } = view;
          const run = async () => ({ depth: await network.secondOpinion(signal, view) });
          const key = ["second opinion", photoKey, camera, focalLength] as const;
          // With no network there is no opinion, and the page says why in another place.
          return (await outcomeOf(within({ signal }, { key, run }))).result?.depth;
        });
        return { ...found, files };
      },
    },
    { start: isPictured },
  );
  // The frame is read as the last review had it until the next is done, so that its direction never flickers.
  const reviewed = review.latest?.files.id === files.id ? review.latest : undefined;
  const options = reviewed?.options ?? asked.options;
  const questions = reviewed?.questions ?? NONE;
  const range = useResult(
    frame && {
      key: ["confidence range", files.id, options.confidence],
      run: ({ signal }) => frameWorker.confidenceRange(signal, options),
    },
  );
  const confidenceRange = range.latest ?? undefined;
  const measuredFrame = measuring ? frame?.name : undefined;
  const { models } = files.set;
  const plan = useMemo(
    () => withEvidence({ ...asked, options }, { points, measuredFrame, models, questions, confidenceRange }),
    [asked, options, points, measuredFrame, models, questions, confidenceRange],
  );

  const reading = useResult(
    frame && {
      key: ["frame", files.id, index, options],
      title: `Reading ${frame.name}`,
      async run({ signal }) {
        // The scores come along, because they hold the alignment that the panes draw with.
        const job = { frame, plan };
        const [loaded, scores] = await Promise.all([frameWorker.load(signal, job), frameWorker.scoreEach(signal, job)]);
        setFramePixels(largestImage(loaded));
        return { files, index, frame, options, loaded, scores };
      },
    },
    { paced: true },
  );
  const shown = frame && reading.latest;
  const isOpen = shown?.files.id === files.id;
  const rescoring = useResult(
    shown?.loaded.truth && isOpen
      ? {
          key: ["scores", files.id, shown.index, scoringKey({ ...plan, options: shown.options })],
          async run({ signal }) {
            const job = { frame: shown.frame, plan: { ...plan, options: shown.options } };
            return { shown, scores: await frameWorker.scoreEach(signal, job) };
          },
        }
      : undefined,
    { paced: true },
  );
  return {
    files,
    model,
    plan,
    network: status,
    hasNetwork,
    abilities: status.state === "ready" ? status.abilities : FULL_ABILITIES,
    confidenceRange,
    questions,
    remarks: reviewed?.remarks ?? NONE,
    isReviewed:
      review.data !== undefined &&
      (range.data !== undefined || range.error !== undefined) &&
      isOpen &&
      JSON.stringify(shown.options) === JSON.stringify(options),
    loaded: shown?.loaded,
    frame: shown?.frame,
    index: shown?.index,
    isOpen,
    isPictured,
    prediction: shown?.loaded.predictions.find((prediction) => prediction.model === model),
    scores: rescoring.data?.scores ?? (rescoring.latest?.shown === shown ? rescoring.latest : shown)?.scores,
  };
}

/** All other work on a video decodes other frames, which would hold up the first for seconds. */
function useFirstPicture(revision: number, frame: Frame | undefined): boolean {
  const waits = useView((view) => view.tab === "frame") && frame !== undefined && isFilmed(frame);
  const { data } = useResult(
    {
      key: ["first picture", revision],
      run: ({ signal }) => Promise.race([viewer.nextRound(), rest(signal, LONGEST_FIRST_PICTURE_MS)]).then(() => true),
    },
    { start: waits },
  );
  return !waits || data === true;
}
