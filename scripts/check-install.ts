// Installs the package outside the checkout, from a tarball and from this repository's last commit, and runs every
// command and the example with no Python on the path. An argument, `tarball` or `git`, checks only that one.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MOST_BYTES = 30e6;
const ROOMS = join(ROOT, "public/rooms");
const FORMATS = join(ROOT, "src/formats/fixtures");
const inRooms = (frames: string) =>
  ["rgb", "pred-simulated", "truth", "sensor"].map((role) => join(ROOMS, role, frames));

const scratch = mkdtempSync(join(tmpdir(), "depth-inspector-install-"));
const env = { ...withoutNpmRun(process.env), PATH: pathWithoutPython() };

/** `npm run` tells its children about this project, which a user's shell would not. */
function withoutNpmRun(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const ofThisRun = /^(npm_(package|lifecycle)_|npm_config_(loglevel|(local_)?prefix)$|INIT_CWD$)/;
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !ofThisRun.test(name)));
}

/** A folder of links to every program on the path, but Python and this project's own tools. */
function pathWithoutPython(): string {
  const links = join(scratch, "bin");
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((on) => existsSync(on) && !on.includes("node_modules"));
  const programs = folders.toReversed().flatMap((on) => readdirSync(on).map((name) => [name, join(on, name)] as const));
  mkdirSync(links);
  for (const [name, path] of new Map(programs))
    if (!/^(python|pypy|pip)/.test(name)) symlinkSync(path, join(links, name));
  return links;
}

/** Its standard output. A failure throws, with its standard error. */
function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

function pack(): string {
  run(ROOT, "npm", "pack", "--pack-destination", scratch);
  const tarball = join(scratch, readdirSync(scratch).find((name) => name.endsWith(".tgz")) ?? "");
  const { size } = statSync(tarball);
  console.log(`The tarball has ${(size / 1e6).toFixed(1)} MB.`);
  assert(size <= MOST_BYTES, "The tarball is too large.");
  return tarball;
}

function checkCommands(project: string, bin: string): void {
  const ran = new Set(["help"]);
  const cli = (command: string, ...args: string[]) => {
    ran.add(command);
    return run(project, bin, command, ...args);
  };
  const wrote = (path: string) => assert(statSync(join(project, path)).size > 0, `${path} is empty.`);

  const [, pred, truth] = inRooms("");
  const evaluate = (...flags: string[]) => cli("evaluate", "--pred", pred, "--truth", truth, "--json", ...flags);
  for (const shard of [1, 2]) writeFileSync(join(project, `${shard}.json`), evaluate("--shard", `${shard}/2`));
  assert.deepEqual(
    JSON.parse(cli("merge", "1.json", "2.json")).mean,
    JSON.parse(evaluate("--threads", "2", "--report", "report.html")).mean,
  );
  assert(JSON.parse(cli("calibrate", "--pred", pred, "--truth", truth, "--json")).alpha > 0);

  assert(
    JSON.parse(cli("steady", "--rgb", join(ROOMS, "rgb/office"), "--pred", inRooms("office")[1], "--json")).frames
      .length > 1,
  );

  const [, onePred, , sensor] = inRooms("office/00.png");
  const frame = ["--rgb", join(ROOMS, "rgb/office/00.jpg"), "--pred", onePred];
  cli("detect", ...frame, "--out", "detected");
  cli("correct", ...frame, "--out", "corrected", "--iterations", "2");
  cli("fuse", "--pred", onePred, "--sensor", sensor, "--out", "fused");
  for (const path of ["detected/00.npz", "corrected/00.npy", "fused/00.npy"]) wrote(path);

  // Each of these loads a library of its own.
  for (const name of ["metres.h5", "metres.npz", "metres-z.exr", "metres-tiled.tiff"]) {
    cli("convert", join(FORMATS, name), `${name}.npy`);
    wrote(`${name}.npy`);
  }
  const maps = ["pred", "truth"].flatMap((role) => [
    `--${role}`,
    join(FORMATS, "metres.npy"),
    `--${role}-placement=stretch`,
  ]);
  for (const name of ["photo-exif-6.heic", "photo.webp"]) {
    cli("evaluate", "--rgb", join(FORMATS, name), ...maps, "--report", `${name}.html`);
    wrote(`${name}.html`);
  }

  cli("site", "site");
  for (const path of ["index.html", "licences.txt", "offline-worker.js", "encoder/parts.json"]) wrote(`site/${path}`);

  const listed = [
    ...cli("help")
      .split("Commands:")[1]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  assert.deepEqual(new Set(listed), ran, "A command is not checked here.");
}

async function checkServer(project: string, bin: string): Promise<void> {
  const server = spawn(bin, ["--no-open", "--port", "0", ROOMS], {
    cwd: project,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [url] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "close")]);
    assert.equal(typeof url, "string", "The server did not start.");
    const script = /src="\.\/(.+?)"/.exec(await (await fetch(url)).text())?.[1];
    for (const path of [script, "sample/index.json", "files/0", "weights/parts.json", "encoder/parts.json"]) {
      assert.equal((await fetch(url + path, { method: "HEAD" })).status, 200, `${path} is not served.`);
    }
  } finally {
    server.kill();
  }
}

/** Compiles the example against the installed declarations, and runs it. */
function checkExample(project: string): void {
  cpSync(join(ROOT, "examples/find-errors.ts"), join(project, "find-errors.mts"));
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
  run(project, join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", ...types, "find-errors.mts");
  const [, pred, truth] = inRooms("office/00.png");
  const result = JSON.parse(run(project, "node", "find-errors.mjs", join(ROOMS, "rgb/office/00.jpg"), pred, truth));
  assert(result.before > 0 && result.after > 0);
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["tarball", "git"]) {
    const source = name === "git" ? `git+${pathToFileURL(ROOT)}` : pack();
    const project = join(scratch, name);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source);
    const bin = join(project, "node_modules/.bin/depth-inspector");
    checkCommands(project, bin);
    await checkServer(project, bin);
    checkExample(project);
    console.log(`Installed from ${name === "git" ? "a git URL" : "the tarball"}, every command and the example ran.`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
