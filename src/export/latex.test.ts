import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IDENTITY } from "../core/fit/calibration.ts";
import { tempFolder } from "../node/testing/temp-folder.ts";
import { evaluationOf } from "../scoring/testing/maps.ts";
import { meansLatex } from "./latex.ts";
import { meansTable, setMeans } from "./means-table.ts";

/** The models whose names start with "aligned" were fitted to the truth. */
function means(name: string, absRels: Record<string, number[]>) {
  const { models, ...run } = evaluationOf(absRels);
  const calibration = { ...IDENTITY, beta: -0.5 };
  const extras = { boundaryF1: 0.5, pointRel: 0.1, normalDegrees: 20, tooFar: 0 };
  const marked = models.map((own) => ({
    ...own,
    ...(own.model.startsWith("aligned") ? { align: "median" as const } : { calibration }),
    frames: own.frames.map((frame) => ({ ...frame, ...extras })),
  }));
  return setMeans({ ...run, protocol: { ...run.protocol, tooFar: { within: 2, by: 0.1 } }, models: marked }, name);
}

test("data sets stand side by side, and a row is bold only against its own group", () => {
  const nyu = means("nyu", { "a/nyu": [0.5], "aligned 1": [0.125], b: [0.25], "aligned 2": [0.0625] });
  const kitti = means("kitti", { "a/kitti": [0.25], b: [0.75], "aligned 1": [0] });
  const lines = meansLatex(meansTable([nyu, kitti], ["absRel"])).split("\n");
  expect(lines.slice(6, -4).map((line) => line.trim())).toEqual([
    String.raw`& \multicolumn{1}{c}{nyu} & \multicolumn{1}{c}{kitti} \\`,
    String.raw`\cmidrule(lr){2-2} \cmidrule(lr){3-3}`,
    String.raw`Model & AbsRel $\downarrow$ & AbsRel $\downarrow$ \\`,
    String.raw`\midrule`,
    String.raw`\multicolumn{3}{l}{\emph{No alignment}} \\`,
    String.raw`a & 0.500 & \textbf{0.250} \\`,
    String.raw`b & \textbf{0.250} & 0.750 \\`,
    String.raw`\midrule`,
    String.raw`\multicolumn{3}{l}{\emph{Median scaling per frame}} \\`,
    String.raw`aligned 1 & 0.125 & 0.000 \\`,
    String.raw`aligned 2 & \textbf{0.063} & – \\`,
  ]);
});

// .ci/run installs it.
const hasLatex = spawnSync("pdflatex", ["--version"]).status === 0;

test.skipIf(!hasLatex)("pdfLaTeX compiles the tables, whatever their names", () => {
  const between = (first: number, end: number) =>
    String.fromCodePoint(...Array.from({ length: end - first }, (_, i) => first + i));
  const names = [between(1, 128), between(128, 0x180), "[a]", "*b", "深度 δ 😀 e\u0301"];
  const rows = Object.fromEntries([...names, "aligned_1"].map((name, i) => [name, [i / 10]]));
  const sets = [means("NYU_v2 #1", rows), means("100% 深", { b: [0.5] })];
  const tables = [sets.slice(0, 1), sets].map((some) => meansLatex(meansTable(some)));
  const cwd = tempFolder();
  const preamble = String.raw`\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}`;
  writeFileSync(join(cwd, "paper.tex"), [preamble, "Text.", ...tables, String.raw`\end{document}`].join("\n"));
  // The second run reads the captions back.
  for (let run = 0; run < 2; run++) {
    const { stdout } = spawnSync("pdflatex", ["-halt-on-error", "-interaction=nonstopmode", "paper"], {
      cwd,
      encoding: "utf8",
    });
    expect(stdout).toContain("Output written on paper.pdf");
  }
});
