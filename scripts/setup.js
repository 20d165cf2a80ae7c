// Brings a fresh clone up to date. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs a tool in the project's folder. Its output goes to standard error, so standard output holds only results. */
export function attempt(command, args) {
  const shell = process.platform === "win32";
  return spawnSync(command, args, { cwd: ROOT, stdio: ["inherit", 2, 2], shell }).status === 0;
}

export function step(command, args) {
  if (attempt(command, args)) return;
  console.error(`Failed: ${command} ${args.join(" ")}`);
  process.exit(1);
}

/** When a file, or anything in a folder, last changed; 0 if it is not there. */
function changed(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? readdirSync(join(ROOT, path)) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...children.map((name) => changed(join(path, name))));
}

function isStale(product, sources) {
  return changed(product) === 0 || sources.some((source) => changed(source) > changed(product));
}

export function install() {
  if (!isStale("node_modules/.package-lock.json", ["package-lock.json"])) return;
  step("npm", ["install", "--no-save", "--include=dev", "--no-audit", "--no-fund"]);
}

export function build() {
  const sources = [
    "src",
    "public",
    "scripts/page",
    "scripts/build-kernels.js",
    "index.html",
    "package-lock.json",
    "vite.config.ts",
    "vite.node.config.ts",
  ];
  if (isStale("dist/page/index.html", sources) || isStale("dist/node/cli.js", sources)) step("npm", ["run", "build"]);
}
