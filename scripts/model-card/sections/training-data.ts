import { readFileSync } from "node:fs";
import { table } from "../cells.ts";

/** The rows of the third parties' tables that training uses, so that terms are edited in one place. */
export function trainingData(thirdParties: string) {
  const rows = readFileSync(thirdParties, "utf8")
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim()))
    .filter(([, , use = ""]) => /training|photo encoder/i.test(use))
    .map((cells) => cells.slice(1, -1));
  if (rows.length === 0) throw new Error(`${thirdParties}: no table lists anything as used for training.`);
  return { trainingData: table(["Weights or data", "Used for", "Terms"], rows) };
}
