// The benchmark's results, as JSON and as Markdown.
import { availableParallelism, cpus } from "node:os";
import { describeTiming } from "../src/pipeline/benchmark/timing.ts";
import type { Figure, Setting } from "./cases/case.ts";
import type { Comparison } from "./timing/compare.ts";

export interface CaseResult extends Comparison, Setting {
  readonly name: string;
  readonly aim: number;
}

export interface Results {
  readonly cases: CaseResult[];
  readonly figures: Figure[];
}

function machine(): string {
  return `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
}

export function asJson({ cases, figures }: Results): string {
  const rows = cases.map(({ name, ...rest }) => {
    const [oursMs, peerMs] = [rest.ours.ms, rest.peer.ms];
    return { name, oursMs, peerMs, ratio: peerMs / oursMs, ...rest };
  });
  return JSON.stringify({ cases: rows, figures, machine: machine() }, null, 2);
}

/** The table of docs/reference/speed.md. */
export function asMarkdown({ cases, figures }: Results): string {
  const head = ["Case", "Work", "Runs on", "Ours", "Peer", "Peer ÷ ours", "Aim"];
  const rows = [
    ...cases.map((row) => {
      const ratio = row.peer.ms / row.ours.ms;
      const aim = `${row.aim}, ${ratio >= row.aim ? "met" : "missed"}`;
      return [...describe(row), cost(row.ours), `${cost(row.peer)}: ${row.setting}`, ratio.toFixed(2), aim];
    }),
    ...figures.map((row) => [...describe(row), cost(row), "", "", ""]),
  ];
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return [`${machine()}.`, "", line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function describe({ name, work, adapter, software }: Setting & { name: string }): string[] {
  return [`\`${name}\``, work, software ? `${adapter}, in software` : adapter];
}

function cost(measured: Pick<Figure, "ms" | "leastMs" | "mostMs" | "runs" | "peakBytes">): string {
  const { peakBytes } = measured;
  return describeTiming(measured) + (peakBytes ? `, ${(peakBytes / 1e6).toFixed(0)} MB` : "");
}
