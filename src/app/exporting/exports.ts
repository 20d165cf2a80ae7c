// The entries of the Export menu. An entry is there only where the open files allow it.
import { meansTable, setMeans } from "../../export/means-table.ts";
import type { ZipEntry } from "../../export/zip.ts";
import { joinBytes } from "../../formats/bytes.ts";
import { reportSet } from "../../pipeline/report.ts";
import type { FrameJob } from "../../pipeline/run.ts";
import type { Detections, Results } from "../../scoring/results.ts";
import { consensusExport } from "../models/consensus.ts";
import type { Shown } from "../panes/shown.ts";
import { canDetectSet, canScore, detectionsWork, hasTruth, type SetScores, scoresWork } from "../sets/set-results.ts";
import { detectionWork, type Inspection, judgedJob, trustsTruth } from "../state/inspection.ts";
import { type JobContext, obtain, within } from "../state/results.ts";
import { useView } from "../state/view.ts";
import { frameWorker, setWorkers } from "../workers/clients.ts";
import { type Export, withModelName } from "./export.ts";
import { drawFigure } from "./figure.ts";
import { modelTiles, paneTiles } from "./figure-tiles.ts";
import { distinctNames, safeName, safePath } from "./files.ts";

export function frameExports(inspection: Inspection, shown: Shown): Export[] {
  const { look, contents } = shown;
  const { maps } = look;
  const { frame, model, plan, threshold, isOpen, isSettled, scores } = inspection;
  if (!frame || !isOpen) return [];
  const own = withModelName(inspection, safeName(frame.name));
  const sure = trustsTruth(inspection, inspection.files.set.models);
  const cloud = contents.cloud?.cloud;
  const [job, detection] = [judgedJob(inspection), isSettled ? inspection.verdict?.detection : undefined];
  const judged = job && detection && { ...job, detection, threshold };
  const entries: (Export | false | undefined)[] = [
    consensusExport(inspection),
    {
      label: "Figure of the panes",
      file: `${own}-figure.png`,
      make: () => drawFigure(paneTiles(shown, useView.getState().enlarged), maps.size),
    },
    maps.models.length > 1 && {
      label: "Figure of all models",
      file: `${safeName(frame.name)}-models.png`,
      make: () => drawFigure(modelTiles(look, sure ? scores : undefined), maps.size),
    },
    judged && {
      label: "Predicted masks",
      file: `${own}-predicted-masks.png`,
      make: ({ signal }) => setWorkers.predictedMasks(signal, judged),
    },
    sure &&
      contents["true-classes"] && {
        label: "True masks",
        file: `${own}-true-masks.png`,
        make: ({ signal }) => setWorkers.trueMasks(signal, { frame, model, plan, threshold }),
      },
    judged && {
      label: "Classes, probabilities and predicted error",
      file: `${own}-verdict.npz`,
      make: async ({ signal }) => (await setWorkers.assess(signal, { ...judged, withFiles: true })).files?.[".npz"],
    },
    cloud && {
      label: "Point cloud",
      file: `${own}${cloud.depth.shift ? `-corrected-step-${maps.verdict?.correction?.iteration}` : ""}.ply`,
      make: ({ signal }) => setWorkers.ply(signal, { cloud, photo: maps.photo }),
    },
  ];
  return entries.filter((entry) => entry !== false && entry !== undefined);
}

type Table<Data> = Omit<Export, "make"> & { write(signal: AbortSignal, data: Data): Promise<string> };

function tablesOf<Data>(label: string, stem: string, results: (data: Data) => Results): Table<Data>[] {
  return (["csv", "json"] as const).map((type) => ({
    label,
    file: `${stem}.${type}`,
    write: (signal, data) => setWorkers[type](signal, results(data)),
  }));
}

export function setExports(inspection: Inspection): { scored: Export[]; detected: Export[] } {
  const { files, plan } = inspection;
  const scorable = canScore(inspection);
  const scores = async () => (await obtain(scoresWork(inspection)))?.whole;
  const detections = async () => (await obtain(detectionsWork(inspection)))?.whole;
  const scoreTables: Table<SetScores>[] = [
    ...tablesOf<SetScores>("Scores", "scores", ({ evaluation }) => evaluation),
    {
      label: "LaTeX table",
      file: "table.tex",
      write: (signal, { evaluation }) => setWorkers.latex(signal, meansTable([setMeans(evaluation)])),
    },
  ];
  const report = (signal: AbortSignal, scored?: SetScores, detected?: Detections) => {
    const judged = detected && {
      runs: [detected],
      plan: inspection.judging,
      detect: async (job: FrameJob) => (await within({ signal }, detectionWork(inspection, job))).detection,
    };
    return reportSet(signal, setWorkers, { frames: files.set.frames, plan, scored }, judged);
  };
  const reportEntry = (label: string, file: string, detecting: boolean): Export => ({
    label,
    file,
    async make({ signal }) {
      const found = await results(detecting);
      return found && report(signal, found.scored, found.detected);
    },
  });
  /** Undefined if the work was cancelled. */
  async function results(detecting: boolean) {
    const scored = scorable ? await scores() : undefined;
    if (scorable && !scored) return undefined;
    const detected = detecting ? await detections() : undefined;
    return detecting && !detected ? undefined : { scored, detected };
  }
  const detectionTables = tablesOf<Detections>("Detections", withModelName(inspection, "detections"), (found) => found);
  const alone = <Data>(tables: Table<Data>[], source: () => Promise<Data | undefined>) =>
    tables.map(
      ({ write, ...entry }): Export => ({
        ...entry,
        async make({ signal }) {
          const data = await source();
          return data && write(signal, data);
        },
      }),
    );
  const zip = (label: string, file: string, detecting: boolean): Export => ({
    label,
    file,
    async make(job) {
      const found = await results(detecting);
      if (!found) return undefined;
      const { scored, detected } = found;
      async function* entries(): AsyncGenerator<ZipEntry, undefined> {
        const text = async (path: string, content: Promise<string>) => ({
          path,
          bytes: new TextEncoder().encode(await content),
        });
        if (scored) for (const { file, write } of scoreTables) yield text(file, write(job.signal, scored));
        if (detected) for (const { file, write } of detectionTables) yield text(file, write(job.signal, detected));
        yield text("report.html", report(job.signal, scored, detected));
        yield* mapEntries(inspection, job, scored, detected);
      }
      const all = entries();
      // This worker is never replaced, and a new one would go on from the middle of the entries.
      return frameWorker.zip(job.signal, undefined, async () => (await all.next()).value);
    },
  });
  const everything = hasTruth(inspection) ? "Everything, with detections" : "Detections with their maps";
  return {
    scored: scorable
      ? [
          ...alone(scoreTables, scores),
          reportEntry("Report", "report.html", false),
          zip("All of these, with true masks", "scores.zip", false),
        ]
      : [],
    detected: canDetectSet(inspection)
      ? [
          ...alone(detectionTables, detections),
          reportEntry("Report with verdicts", `${withModelName(inspection, "verdicts")}.html`, true),
          zip(everything, "results.zip", true),
        ]
      : [],
  };
}

/** Each frame's true masks and detection, under names that are safe and distinct. */
async function* mapEntries(
  inspection: Inspection,
  { signal, report }: JobContext,
  scored?: SetScores,
  detected?: Detections,
): AsyncGenerator<ZipEntry> {
  const { files, model, plan, judging, threshold } = inspection;
  const { frames, models } = files.set;
  const [names, folders] = [distinctNames(), distinctNames()];
  const pathAt = frames.map(({ name }) => names(safePath(name)));
  const folderOf = new Map(models.map((name) => [name, folders(safeName(name))]));
  const scoredRows = scored?.evaluation.models[0].frames.filter(({ index }) => frames[index].truth) ?? [];
  const detectedRows = detected?.frames ?? [];
  let done = 0;
  const count = () => report(++done, scoredRows.length + detectedRows.length);
  for (const { index } of scoredRows) {
    for (const [name, folder] of folderOf) {
      const bytes = await setWorkers.trueMasks(signal, { frame: frames[index], model: name, plan, threshold });
      yield { path: `true-classes/${folder}/${pathAt[index]}.png`, bytes };
    }
    count();
  }
  for (const { index } of detectedRows) {
    const job = { frame: frames[index], model, plan: judging };
    const { detection } = await within({ signal }, detectionWork(inspection, job));
    const found = await setWorkers.assess(signal, { ...job, detection, threshold, withFiles: true });
    for (const [ending, content] of Object.entries(found.files ?? {})) {
      if (typeof content === "string") continue;
      const path = `detections/${folderOf.get(model)}/${pathAt[index]}${ending}`;
      yield { path, bytes: joinBytes([content].flat()) };
    }
    count();
  }
}
