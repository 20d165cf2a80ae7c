// The table of every task that reads files. Those that need the detector are in network-tasks.ts.
import { CALIBRATE_TASKS } from "./calibrate.ts";
import { DETECT_TASKS } from "./detect.ts";
import { FUSE_TASKS } from "./fuse.ts";
import { REPORT_TASKS } from "./report.ts";
import { SCORE_TASKS } from "./score.ts";
import { STEADY_TASKS } from "./steady.ts";

export const FRAME_TASKS = {
  ...SCORE_TASKS,
  ...REPORT_TASKS,
  ...DETECT_TASKS,
  ...CALIBRATE_TASKS,
  ...FUSE_TASKS,
  ...STEADY_TASKS,
};

export type FrameTasks = typeof FRAME_TASKS;
