// Finds programs on the PATH, and installs Debian's packages of them.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt } from "./setup.js";

export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** Does nothing unless this is root with apt, as in a container. Nobody is asked for sudo. */
export function installInContainer(name) {
  if (process.getuid?.() !== 0 || !onPath("apt-get") || !attempt("apt-get", ["update"])) return;
  process.env.DEBIAN_FRONTEND = "noninteractive";
  attempt("apt-get", ["install", "--yes", "--no-install-recommends", name]);
}
