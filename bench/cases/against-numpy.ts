// The cases that time `evaluate` and the study against NumPy.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../src/node/package-root.ts";
import { METRIC_KEYS, type Metrics } from "../../src/scoring/metrics.ts";
import { type DataSet, findSet } from "../setup/data.ts";
import { CLI, PEERS } from "../setup/folders.ts";
import { python } from "../setup/python.ts";
import { phoneSizedSet } from "../setup/scored-sets.ts";
import { commandSide } from "../timing/command-side.ts";
import { compare } from "../timing/compare.ts";
import type { Case } from "./case.ts";

const SCRIPTS = join(PACKAGE_ROOT, "scripts", "calibration");
const ON_CPU = { adapter: "CPU", software: false };

type Folders = Omit<DataSet, "rgb">;

function evaluateCase(aim: number, setIn: (data: string) => Folders | Promise<Folders>): Case {
  return {
    aim,
    async run(data) {
      const set = await setIn(data);
      const comparison = await compare({
        ours: ours("evaluate", set),
        peers: numpy(join(PEERS, "evaluate.py"), set),
        difference: scoreDifference,
        // A ratio that rounds to the other side of 1.25 moves a frame's δ1 by one pixel's share.
        tolerance: 1e-4,
      });
      return { ...comparison, ...ON_CPU, work: `\`evaluate\` on ${set.label}` };
    },
  };
}

export const evaluateVsNumpy = evaluateCase(1, (data) => findSet(data, "nyu-val"));
export const largeEvaluateVsNumpy = evaluateCase(1.2, phoneSizedSet);

export const studyVsNumpy: Case = {
  aim: 2,
  async run(data) {
    const set = findSet(data, "lounge");
    const study = ours("calibrate", set);
    // The peer needs our draws, to fit on the same frames. It prints how far each of its figures lies from ours.
    const { output } = await study.run();
    const comparison = await compare({
      ours: study,
      peers: numpy(join(SCRIPTS, "check_study.py"), set, output),
      difference: (_, printed) => Math.max(...Object.values<number>(JSON.parse(printed))),
      tolerance: 1e-5,
    });
    return { ...comparison, ...ON_CPU, work: `The study on ${set.label}` };
  },
};

function ours(command: string, { pred, truth }: Folders) {
  return commandSide("ours", [process.execPath, CLI, command, "--pred", pred, "--truth", truth, "--json"]);
}

function numpy(script: string, { pred, truth }: Folders, input?: string) {
  // BLAS's own threads only slow down products this small.
  const env = { PYTHONPATH: SCRIPTS, OPENBLAS_NUM_THREADS: "1" };
  return [...new Set([1, availableParallelism()])].map((threads) => {
    const label = `NumPy, ${threads === 1 ? "one thread" : `${threads} threads`}`;
    return commandSide(label, [python(), script, pred, truth, String(threads)], { input, env });
  });
}

/** The largest difference in any metric of any frame. */
function scoreDifference(...printed: [ours: string, peer: string]): number {
  const [ourRows, peerRows] = printed.map((text): (Metrics & { name: string })[] => {
    const { mean, frames } = JSON.parse(text);
    return [{ name: "", ...mean }, ...frames];
  });
  const byName = new Map(ourRows.map((row) => [row.name, row]));
  const differences = peerRows.flatMap((row) =>
    METRIC_KEYS.map((key) => Math.abs((byName.get(row.name)?.[key] ?? Number.NaN) - row[key]) / Math.max(row[key], 1)),
  );
  return ourRows.length === peerRows.length ? Math.max(...differences) : Number.NaN;
}
