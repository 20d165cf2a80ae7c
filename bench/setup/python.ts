import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MADE, PEERS } from "./folders.ts";

const VENV = join(MADE, "venv");
let installed = false;

/** A Python that has the peers' packages. */
export function python(): string {
  const path = join(VENV, "bin", "python");
  if (!installed) {
    const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: ["ignore", 2, 2] });
    if (!existsSync(join(VENV, "bin", "pip"))) run("python3", "-m", "venv", VENV);
    run(path, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", join(PEERS, "requirements.txt"));
    installed = true;
  }
  return path;
}
