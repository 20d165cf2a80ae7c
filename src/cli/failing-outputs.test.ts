// Outputs that fail: the standard streams of the built command, a full disk, and paths that cannot be written.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { PACKAGE_ROOT } from "../node/package-root.ts";
import { roomFiles, TINY_MODEL } from "./testing/room.ts";
import { runCli, tempFolder } from "./testing/run-cli.ts";

const ROOM = roomFiles({ a: 1.1, b: 1.2, c: 1.3 });
const EVALUATE = "evaluate --pred pred --truth truth";
const FUSE = "fuse --pred pred --sensor truth --out out";

/** `before` is for the shell, where `ulimit -f` stands in for a disk that fills up. */
function start(cwd: string, line: string, before = "") {
  const cli = [process.execPath, join(PACKAGE_ROOT, "dist", "node", "cli.js")];
  const child = spawn("sh", ["-c", `${before} exec "$0" "$1" ${line}`, ...cli], { cwd });
  return { child, status: once(child, "close").then(([status]) => status) };
}

describe.runIf(process.platform === "linux")("the built command", () => {
  test.each([
    [`${EVALUATE} --csv a.csv`, "a.csv", 0],
    [FUSE, "out/c.npy", 0],
    ["evaluate --pred nowhere --truth truth", "pred", 2],
  ])("with both streams closed, %s ends as it would otherwise", async (line, file, expected) => {
    const folder = tempFolder(ROOM);
    const { child, status } = start(folder, line);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    expect([await status, existsSync(join(folder, file))]).toEqual([expected, true]);
  });

  test.each([
    [`${EVALUATE} > /dev/full`, "", /^error: Standard output cannot be written: no space left on device\.$/],
    [`${EVALUATE} --json > cut.json`, "ulimit -f 1;", /^error: Standard output cannot be written: file too large\.$/],
    [`${EVALUATE} --report a.html`, "ulimit -f 1;", /^error: a\.html: it cannot be written: file too large\.$/],
    [FUSE, "ulimit -f 1;", /^error: out\/.*: it cannot be written: file too large\.$/],
  ])("with no room, %s says where, and leaves no partial file", async (line, before, message) => {
    const folder = tempFolder(ROOM);
    const { child, status } = start(folder, line, before);
    child.stdout.resume();
    expect((await text(child.stderr)).trim().split("\n").at(-1)).toMatch(message);
    expect(await status).toBe(2);
    expect(readdirSync(folder, { recursive: true }).join()).not.toContain("partial");
  });
});

const inFolder = (folder: string, line: string) =>
  runCli(line.split(" ").map((word) => word.replace("@", `${folder}/`).replace("MODEL", () => TINY_MODEL)));

test.each([
  "evaluate --pred @pred --truth @truth --csv @file/a.csv",
  "evaluate --pred @pred --truth @truth --report @new/",
  "evaluate --pred @pred --truth @truth --csv @new --latex @new/a.tex",
  "calibrate --pred @pred --truth @truth --save @file/fit.json",
  "fuse --pred @pred --sensor @truth --out @file",
  "detect --pred @pred --rgb @rgb --model MODEL --out @file/out",
  "detect --pred @pred --rgb @rgb --model MODEL --out @new --csv @new",
  "site @file/site --model @nowhere",
])("%s is refused before the work", async (line) => {
  const folder = tempFolder({ ...ROOM, file: "" });
  const { status, stdout, stderr } = await inFolder(folder, line);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/error: .*(cannot be written|not the name of a file|both a file and the folder)/);
  expect(readdirSync(folder).sort()).toEqual(["file", "pred", "rgb", "truth"]);
});

test("a name with no room for its suffix costs only its own frame", async () => {
  const long = "n".repeat(247);
  const folder = tempFolder(roomFiles({ a: 1.1, [long]: 1.2, z: 1.3 }));
  const { status, stderr } = await inFolder(folder, "fuse --pred @pred --sensor @truth --out @out");
  expect(status).toBe(1);
  expect(stderr).toContain(`${long}.source.png: it cannot be written: name too long.`);
  const written = readdirSync(join(folder, "out")).sort();
  expect(written).toEqual([".depth-inspector", "a.npy", "a.source.png", "z.npy", "z.source.png"]);
});
