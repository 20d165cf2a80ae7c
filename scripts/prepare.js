// npm runs this after `npm install` in a clone, before `npm pack`, and twice when it installs from a git URL.
import { basename } from "node:path";
import { build, ROOT } from "./setup.js";

// With `npm install -g GIT_URL`, npm passes -g on to the install that should prepare its temporary clone. That one gets
// no libraries, and overwrites the package's folder while the outer one is filling it.
if (process.env.npm_config_global === "true" && basename(ROOT).startsWith("git-clone")) {
  console.error("npm cannot build a git URL for -g. Run `npm pack URL`, and then `npm install -g` on its tarball.");
  process.exit(1);
}

build();
