// The body of every worker that reads files: the pipeline's tasks, and the few that only a page needs.
import type { FrameContext } from "../../pipeline/run.ts";
import { FRAME_TASKS } from "../../pipeline/tasks.ts";
import { serveTasks } from "../../pipeline/workers/serve.ts";
import { CALIBRATE_PANEL_TASKS } from "./calibrate-tasks.ts";
import { EXPORT_TASKS } from "./export-tasks.ts";
import { currentLoader, FILE_TASKS, readAhead } from "./file-tasks.ts";
import { MAP_TASKS } from "./map-tasks.ts";
import { VIEW_TASKS } from "./view-tasks.ts";

const TASKS = { ...FRAME_TASKS, ...FILE_TASKS, ...VIEW_TASKS, ...CALIBRATE_PANEL_TASKS, ...EXPORT_TASKS, ...MAP_TASKS };

export type PageTasks = typeof TASKS;

const resources = {
  get loader() {
    return currentLoader();
  },
};

serveTasks<FrameContext>(TASKS, resources, { readAhead });
