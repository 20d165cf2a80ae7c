// `npm test`: sets up, and runs every check of the TypeScript.
import { findChromium } from "./chromium.js";
import { build, install, step } from "./setup.js";
import { installInContainer, onPath } from "./system-packages.js";

install();
build();
step("npm", ["run", "lint"]);
step("npm", ["run", "typecheck"]);
step("npx", ["tsx", "scripts/get-encoder.ts"]);
if (!onPath("ffmpeg")) installInContainer("ffmpeg");
if (!onPath("ffmpeg", "ffmpeg.exe"))
  console.warn("There is no ffmpeg, so the tests that decode video in Node are skipped.");
step("npx", ["vitest", "run"]);
process.env.CHROMIUM_PATH = await findChromium();
step("npx", ["playwright", "test"]);
