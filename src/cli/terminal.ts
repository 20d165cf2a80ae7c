// What a command says, and how it ends. Results go to standard output, and everything else to standard error.
import { systemCause } from "../node/disk.ts";

export const ExitStatus = {
  done: 0,
  /** A set's bad frames were listed, and the rest done. */
  someFramesFailed: 1,
  badInput: 2,
  limitPassed: 3,
  /** A fault of ours. Node's own status for that is 1, which a script would take for a finished run. */
  internalFault: 70,
} as const;

/** Neither stream's failure stops the work. Lost messages change nothing, but lost results are an error. */
export function guardStreams(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", () => {});
  process.stdout.once("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code === "EPIPE") return;
    tell(`error: Standard output cannot be written: ${systemCause(error)}.`);
    process.once("exit", () => {
      if (process.exitCode !== ExitStatus.internalFault) process.exitCode = ExitStatus.badInput;
    });
  });
}

/** A file's name could hold an escape sequence, which the terminal would obey. */
function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function print(text: string): void {
  clearProgress();
  process.stdout.write(plain(text.trimEnd()));
  // Node takes a write that filled the disk halfway for a whole one. Only the next fails.
  process.stdout.write("\n");
}

export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${plain(text)}\n`);
}

/** The first column is set to the left, and the others to the right. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

const BAR_WIDTH = 24;
let progress: { label: string; shownAt: number } | undefined;

/** A bar on a terminal, and a line every five seconds in a log. Work that ends at once shows nothing. */
export function showProgress(label: string, done: number, total: number, unit = ""): void {
  const { isTTY } = process.stderr;
  if (progress?.label !== label) progress = { label, shownAt: Date.now() };
  if (done >= total) {
    clearProgress();
    progress = undefined;
  } else if (Date.now() - progress.shownAt >= (isTTY ? 100 : 5000)) {
    progress.shownAt = Date.now();
    const bar = "█".repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
    const line = `${label} ${bar} ${Math.floor(done)}/${Math.round(total)}${unit}`;
    process.stderr.write(isTTY ? `\r${line}\x1b[K` : `${line}\n`);
  }
}

function clearProgress(): void {
  if (progress && process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}
