// The cases that time the report, and scoring in the page, against plain `evaluate`.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { startServer, TINY_MODEL } from "../../e2e/testing/server.ts";
import { visit } from "../page/visit.ts";
import { findSet } from "../setup/data.ts";
import { CLI, MADE } from "../setup/folders.ts";
import { longSet, type ScoredSet } from "../setup/scored-sets.ts";
import { commandSide } from "../timing/command-side.ts";
import { compare } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Case } from "./case.ts";

const FRAMES = 6500;
const LIMIT_MS = 600_000;

const evaluate = (label: string, ...flags: string[]) =>
  commandSide(label, [process.execPath, CLI, "evaluate", ...flags]);

export const reportVsPlain: Case = {
  aim: 0.67,
  async run(data) {
    const { label, pred, truth } = findSet(data, "nyu-val");
    const meter = join(dirname(pred), "pred-meter");
    const flags = ["--pred", pred, "--pred", existsSync(meter) ? meter : pred, "--truth", truth];
    mkdirSync(MADE, { recursive: true });
    const comparison = await compare({
      ours: evaluate("ours", ...flags, "--report", join(MADE, "report.html"), "--overwrite"),
      peers: [evaluate("with no report", ...flags)],
      difference: (ours, plain) => Number(ours !== plain),
      tolerance: 0,
    });
    return { ...comparison, adapter: "CPU", software: false, work: `\`evaluate --report\` on ${label}, two models` };
  },
};

function pageCase(isServed: boolean): Case {
  return {
    aim: 0.5,
    async run(data) {
      const set = await longSet(data, FRAMES);
      const server = await startServer(["--model", TINY_MODEL, ...(isServed ? [set.folder] : [])]);
      const meansIn = (text: string) =>
        text
          .match(/\b\d+\.\d+\b/g)
          ?.slice(0, 10)
          .join();
      const comparison = await compare({
        ours: { ...pageSide(server.url, isServed ? undefined : set), close: server.stop },
        peers: [evaluate("the command line", "--pred", set.pred, "--truth", set.truth)],
        difference: (page, printed) => Number(!meansIn(page) || meansIn(page) !== meansIn(printed)),
        tolerance: 0,
      });
      const work = `Scoring ${set.label} in the page, ${isServed ? "served" : "from Open folder"}`;
      return { ...comparison, adapter: "CPU", software: false, work };
    },
  };
}

export const servedPageVsEvaluate = pageCase(true);
export const pickedPageVsEvaluate = pageCase(false);

/** Of all the browser's processes. */
async function busyMs(page: Page): Promise<number> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  if (!session) throw new Error("The browser does not tell its processes' times.");
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

/** From the moment that the frames are listed until their means are on show. */
function pageSide(url: string, picked?: ScoredSet): Side<string> {
  async function score(page: Page) {
    page.setDefaultTimeout(LIMIT_MS);
    if (picked) await page.getByLabel("Open folder").setInputFiles(picked.folder);
    const tab = page.getByRole("tab", { name: "Whole set" });
    await tab.waitFor();
    const [busy, started] = [await busyMs(page), performance.now()];
    await tab.click();
    const means = await page.waitForFunction(
      () => Array.from(document.querySelectorAll('[aria-label="Means"] td'), (cell) => cell.textContent).join(" "),
      undefined,
      { polling: 50 },
    );
    const [ms, cpuMs] = [performance.now() - started, (await busyMs(page)) - busy];
    return { ms, cpuMs, peakBytes: Number.NaN, output: String(await means.jsonValue()) };
  }
  return {
    label: "ours",
    async run() {
      const profile = mkdtempSync(join(tmpdir(), "depth-inspector-bench-"));
      return visit(url, profile, score).finally(() => rmSync(profile, { recursive: true }));
    },
  };
}
