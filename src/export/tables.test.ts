import Papa from "papaparse";
import { expect, test } from "vitest";
import { breakDown } from "../scoring/breakdown.ts";
import { evaluationOf, row, scoreOne } from "../scoring/testing/maps.ts";
import { resultsCsv } from "./csv.ts";
import { meansLatex } from "./latex.ts";
import { meansTable, setMeans } from "./means-table.ts";
import { htmlReport } from "./report/report.ts";
import { framePictures } from "./report/worst-frames.ts";

const parseCsv = (text: string) =>
  Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;

test("a CSV has a row for each frame and model, and a skipped frame keeps its place", () => {
  const skipped = [{ name: "cut", index: 0.5, reason: "cut.png: it ends early." }];
  const rows = parseCsv(resultsCsv({ ...evaluationOf({ a: [0.5, 1], b: [0.25, 0] }), skipped }));
  expect(rows.map(({ name, model, absRel, skipped }) => [name, model, absRel, skipped])).toEqual([
    ["frame0", "a", "0.5", ""],
    ["frame0", "b", "0.25", ""],
    ["cut", "", "", "cut.png: it ends early."],
    ["frame1", "a", "1", ""],
    ["frame1", "b", "0", ""],
  ]);
  expect(rows[0].protocol).toContain("no alignment");
});

test("a name stays text in a spreadsheet", () => {
  const names = ["=1+1", "@a", "-2\n3", 'a,"b"', "é 深"];
  const rows = parseCsv(resultsCsv(evaluationOf({ a: [0, 0, 0, 0, 0] }, names)));
  expect(rows.map(({ name }) => name)).toEqual(["'=1+1", "'@a", "'-2\n3", 'a,"b"', "é 深"]);
});

test("LaTeX has the best in bold, the protocol in its caption, and names as text", () => {
  const latex = meansLatex(meansTable([setMeans(evaluationOf({ "[a]_1 & \\x{%}": [0.5], b: [0.125] }))]));
  expect(latex).toContain(String.raw`{[}a]\_1 \& \textbackslash{}x\{\%\} & 0.500 & `);
  expect(latex).toMatch(/ b & \\textbf\{0\.125\} .* & 1\.000 \\\\/);
  expect(latex).toContain("\\caption{Means of 1 frame, on the pixels that all models cover. Truth from 0.001");
});

test("a report shows names as text, and holds its own pictures", () => {
  const name = '<img src="x">';
  const scored = scoreOne(row(1, 3), row(1, 2));
  const evaluation = { ...evaluationOf({ [name]: [0.5] }, [name]), skipped: [{ name, index: 1, reason: name }] };
  const extras = { breakdowns: [breakDown(scored.prediction, scored.truth)], worst: [framePictures(name, [scored])] };
  const report = htmlReport({ evaluation, ...extras });
  expect(report).toContain("&#60;img src=&#34;x&#34;&#62;");
  expect(report.match(/(src|href)="[^;"]*/g)).toEqual(new Array(3).fill('src="data:image/png'));
  expect(report).toContain("1.00 m too far");
  expect(report).not.toMatch(/NaN|undefined|<script/);
});
