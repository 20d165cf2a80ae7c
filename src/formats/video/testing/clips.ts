// The videos that fixtures/generate_videos.py writes.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** `npm test` installs it where it may, and .ci/run insists on it. */
export const HAS_FFMPEG = spawnSync("ffmpeg", ["-version"]).status === 0;

export const clipPath = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** The frame's number, from the grey of the pixel at this place. */
export const numberAt = (rgb: ArrayLike<number>, pixel: number) => Math.round((rgb[3 * pixel + 1] - 20) / 8) + 0;
