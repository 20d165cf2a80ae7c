// npm runs this after `npm install` in a clone, before `npm pack`, and twice when it installs from a git URL.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { build, ROOT, step } from "./setup.js";

// With `npm install -g GIT_URL`, npm passes -g on to the install that should prepare its temporary clone. So the clone
// gets no libraries and, without --install-links, is itself linked in as the package just before it is deleted.
if (process.env.npm_config_global === "true" && basename(ROOT).startsWith("git-clone")) {
  if (process.env.npm_config_install_links !== "true") {
    console.error("To install Depth Inspector globally from a git URL, npm needs the flag --install-links.");
    process.exit(1);
  }
  if (!existsSync(join(ROOT, "node_modules"))) {
    step("npm", ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
}

build();
