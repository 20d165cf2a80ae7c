// The benchmark's results, as JSON and as Markdown.
import { availableParallelism, cpus } from "node:os";
import { describeTiming } from "../src/pipeline/benchmark/timing.ts";
import type { Figure, Growth, Setting } from "./cases/case.ts";
import type { Comparison } from "./timing/compare.ts";

export interface CaseResult extends Comparison, Setting {
  readonly name: string;
  readonly aim?: number;
}

export type GrowthResult = { readonly name: string } & Omit<Growth, "run"> & Awaited<ReturnType<Growth["run"]>>;

export interface Results {
  readonly cases: CaseResult[];
  readonly figures: Figure[];
  readonly growth: GrowthResult[];
}

function machine(): string {
  return `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
}

export function asJson({ cases, figures, growth }: Results): string {
  const rows = cases.map(({ name, ...rest }) => {
    const [oursMs, peerMs] = [rest.ours.ms, rest.peer.ms];
    return { name, oursMs, peerMs, ratio: peerMs / oursMs, ...rest };
  });
  return JSON.stringify({ cases: rows, figures, growth, machine: machine() }, null, 2);
}

/** The tables of docs/reference/speed.md. */
export function asMarkdown({ cases, figures, growth }: Results): string {
  const head = ["Case", "Work", "Runs on", "Ours", "Peer", "Peer ÷ ours", "Aim"];
  const rows = [
    ...cases.map((row) => {
      const ratio = row.peer.ms / row.ours.ms;
      const aim = row.aim ? `${row.aim}, ${outcome(ratio >= row.aim)}` : "";
      return [...describe(row), cost(row.ours), `${cost(row.peer)}: ${row.setting}`, ratio.toFixed(2), aim];
    }),
    ...figures.map((row) => {
      const aim = row.aimMs ? `${row.aimMs.toFixed(0)} ms, ${outcome(row.ms <= row.aimMs)}` : "";
      return [...describe(row), cost(row), "", "", aim];
    }),
  ];
  const growthHead = ["Case", "Work", "CPU time", "Against", "Ratio; aim", "Peak memory; aim"];
  const tables = [table(head, rows), table(growthHead, growth.map(growthRow))];
  return [`${machine()}.`, ...tables.filter(Boolean)].join("\n\n");
}

function growthRow({ name, work, measured, against, baseline, most, mostBytes }: GrowthResult): string[] {
  const ratio = measured.cpuMs / baseline.cpuMs;
  const [ours, other] = [measured, baseline].map(({ cpuMs }) => `${(cpuMs / 1000).toFixed(2)} s`);
  const memoryAim = mostBytes ? `; ${mostBytes / 1e6} MB, ${outcome(measured.peakBytes <= mostBytes)}` : "";
  const memory = `${(measured.peakBytes / 1e6).toFixed(0)} MB${memoryAim}`;
  const held = `${ratio.toPrecision(2)}; ${most}, ${outcome(ratio <= most)}`;
  return [`\`${name}\``, work, ours, `${other}: ${against}`, held, memory];
}

function outcome(isMet: boolean): string {
  return isMet ? "met" : "missed";
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return rows.length === 0 ? "" : [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function describe({ name, work, adapter, software }: Setting & { name: string }): string[] {
  return [`\`${name}\``, work, software ? `${adapter}, in software` : adapter];
}

function cost(measured: Pick<Figure, "ms" | "leastMs" | "mostMs" | "runs" | "peakBytes">): string {
  const { peakBytes } = measured;
  return describeTiming(measured) + (peakBytes ? `, ${(peakBytes / 1e6).toFixed(0)} MB` : "");
}
